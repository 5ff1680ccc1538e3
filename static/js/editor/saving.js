// Nothing typed is lost: every change goes to the device at once, and stays there until the server has it.

import { forget, keep, keptByAnother, recallAll } from "../device.js";
import { differences, form, read, served, write } from "./fields.js";
import * as view from "./view.js";

const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 4000;
const RETRY_MS = 4000;
const TIMEOUT_MS = 20000;

const tab = crypto.getRandomValues(new Uint32Array(3)).join("");
const itemKey = `draft:${form.dataset.item}:`;
let version = Number(form.elements.version.value);
let onServer = served();
let count = 0;
let timer = null;
let waitingSince = null;
let kept = true;
// After a lost reply, the server may hold either the old text or the new.
let unconfirmed = false;
let inConflict = false;
let sending = false;
// The field that was last typed in.
let box = "";
// Earlier states of the text, as { values, box }, which the server must get first. See `enterBox`.
let steps = [];
// A request to send that got no answer. It is made again until it gets one, or the text is edited.
let waiting = null;
// Sending was asked for and has not happened, which a plain "Saved" would hide.
let unsent = false;
// Requests go one at a time, in order.
let queue = Promise.resolve();

const unsaved = () => unconfirmed || steps.length > 0 || differences(read(), onServer).length > 0;

function keepOnDevice() {
  if (!unsaved() && !(unsent && sending)) return forget(itemKey + tab);
  const url = location.pathname + location.search;
  kept = keep(itemKey + tab, { tab, version, values: read(), steps, url, unsent, at: Date.now() });
}

const saySaved = () => view.say(unsent ? "unsent" : "saved");
// Sending takes the focus away, so it waits until there is a chance.
const retry = () => (waiting ? navigator.onLine && send(waiting) : save());

function csrfToken() {
  // Signing in again, in any tab, replaces the token that this page came with.
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? form.elements.csrfmiddlewaretoken.value;
}

async function post({ values, box }, extra) {
  const stamp = { version, tab, count: ++count, box, writer: document.body.dataset.user };
  const body = new URLSearchParams({ ...values, ...extra, ...stamp, csrfmiddlewaretoken: csrfToken() });
  const headers = { Accept: "application/json" };
  const signal = AbortSignal.timeout?.(TIMEOUT_MS);
  const response = await fetch(location.href, { method: "POST", body, headers, signal });
  if (response.status >= 500) throw new Error(response.statusText);
  return { status: response.status, ...(await response.json()) };
}

function retryLater(state) {
  view.say(kept ? state : "unkept");
  clearTimeout(timer);
  timer = setTimeout(retry, RETRY_MS);
}

async function settleConflict(theirs, theirVersion) {
  inConflict = true;
  view.say(kept ? "kept" : "unkept");
  const choice = await view.askWhichVersion(read(), theirs);
  inConflict = false;
  if (choice === "theirs") write(theirs);
  steps = [];
  version = theirVersion;
  onServer = theirs;
  keepOnDevice();
  save({});
}

/** Resolves to the server's reply if it took the request, and otherwise to null. */
async function exchange(extra) {
  if (inConflict) return null;
  const [step] = steps;
  const values = step?.values ?? read();
  let reply;
  try {
    reply = await (step ? post(step, { action: "save" }) : post({ values, box }, extra));
  } catch {
    unconfirmed = true;
    if (extra.action.startsWith("send")) waiting = extra;
    keepOnDevice();
    retryLater(waiting ? "waiting" : "offline");
    return null;
  }
  if (reply.theirs) {
    settleConflict(reply.theirs, reply.version);
    return null;
  }
  if (!reply.slots) {
    const signedOut = reply.status === 401;
    keepOnDevice();
    view.showTrouble(reply.detail, signedOut);
    if (signedOut) retryLater("kept");
    else view.say(kept ? "kept" : "unkept");
    return null;
  }
  view.showTrouble(null);
  if (reply.saved) {
    version = reply.version;
    onServer = values;
    unconfirmed = false;
  }
  if (step) steps.shift();
  keepOnDevice();
  if (step) return exchange(extra);
  view.showNotes(reply, values);
  if (reply.saved) saySaved();
  else view.say("kept");
  if (reply.saved && unsaved()) saveSoon();
  return reply;
}

/** With `extra`, even an empty one, the request is made whether or not anything is unsaved. */
export function save(extra) {
  clearTimeout(timer);
  waitingSince = null;
  queue = queue.then(() => (extra || unsaved() ? exchange({ action: "save", ...extra }) : inConflict || saySaved()));
}

/** While a word is being composed, it goes to the device only. */
export function saveSoon({ isComposing } = {}) {
  keepOnDevice();
  clearTimeout(timer);
  if (inConflict || sending) return;
  view.say("saving");
  waitingSince ??= Date.now();
  const overdue = Date.now() - waitingSince > LONGEST_WAIT_MS;
  timer = setTimeout(save, isComposing ? LONGEST_WAIT_MS : overdue ? 0 : PAUSE_MS);
}

/**
 * The server marks a language when the other changes alone, and would miss that in one save of many edits.
 * So before a line with unsaved changes is edited again, in either language, the text is set aside as a step.
 */
export function enterBox({ target }) {
  if (!target.matches("textarea") || target.name === box) return;
  const lineOf = (name) => name.replace("_en", "");
  const values = read();
  const changedLines = differences(values, steps.at(-1)?.values ?? onServer).map(lineOf);
  if (changedLines.includes(lineOf(target.name))) steps.push({ values, box });
}

/** Text that is being edited again is not ready to go. */
export function edited(event) {
  box = event.target.name ?? "";
  waiting = null;
  saveSoon(event);
}

/** Save, and leave the page. Nothing can be typed meanwhile, because it would be left behind. */
export function send(request) {
  if (sending) return;
  sending = form.inert = true;
  waiting = null;
  unsent ||= request.action.startsWith("send");
  clearTimeout(timer);
  view.say("sending");
  queue = queue.then(async () => {
    const reply = await exchange(request);
    if (reply?.go_to) {
      forget(itemKey + tab);
      kept = true;
      return location.assign(reply.go_to);
    }
    sending = form.inert = false;
    if (!reply) return view.pointAtTrouble();
    unsent = false;
    keepOnDevice();
    view.say("blocked");
    view.showFirstError();
  });
}

/** Take up what an earlier visit left on this device. */
export function resume() {
  // A new question that someone else began on this device keeps its address, so that they can come back to it.
  if (!version && !recallAll(itemKey).length && keptByAnother(itemKey)) {
    return location.replace(`../${location.search}`);
  }
  for (const [key, left] of recallAll(itemKey).sort(([, a], [, b]) => b.at - a.at)) {
    unsent ||= left.unsent;
    if (!differences(left.values, onServer).length) {
      forget(key);
      if (unsent) saySaved();
      continue;
    }
    const theirs = onServer;
    const theirVersion = version;
    // If the server's last save came from the same visit, it is behind that visit and not against it.
    const continues = left.version === version || left.tab === form.dataset.lastTab;
    write(left.values);
    steps = left.steps ?? [];
    if (!continues) version = left.version;
    keepOnDevice();
    if (kept) forget(key);
    return continues ? saveSoon() : settleConflict(theirs, theirVersion);
  }
  if (unsaved()) saveSoon();
}

addEventListener("online", () => unsaved() && retry());
addEventListener("beforeunload", (event) => (waiting || (!kept && unsaved())) && event.preventDefault());
// A phone may close a hidden page without warning.
document.addEventListener("visibilitychange", () => document.hidden && !sending && unsaved() && retry());
// Coming back after sending shows a page that is out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());
