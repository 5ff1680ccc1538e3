// Small comforts that every page shares. Each page works without them.

import { forget, keep, recall, recallAll } from "./device.js";
import "./direction.js";

// The server shows times in this zone.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `time_zone=${zone}; path=/; max-age=31536000; samesite=lax${location.protocol === "https:" ? "; secure" : ""}`;

function zoom(link) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "zoom", dir: "ltr" });
  const image = Object.assign(new Image(), { src: link.href, alt: link.querySelector("img").alt });
  const close = Object.assign(document.createElement("button"), { textContent: link.dataset.close });
  image.onclick = ({ offsetX, offsetY }) => {
    const [x, y] = [offsetX / image.width, offsetY / image.height];
    image.classList.toggle("full");
    dialog.scrollTo(x * image.width - innerWidth / 2, y * image.height - innerHeight / 2);
  };
  close.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  dialog.append(close, image);
  document.body.append(dialog);
  dialog.showModal();
}

function copy(button) {
  getSelection().selectAllChildren(document.querySelector(button.dataset.copy));
  // The clipboard API needs HTTPS, which a server on the local network may not have.
  if (document.execCommand("copy")) button.textContent = button.dataset.done;
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-zoom], [data-copy], [data-tick-all]");
  if (!target) return;
  const { dataset } = target;
  if ("zoom" in dataset) {
    event.preventDefault();
    zoom(target);
  } else if (dataset.copy) {
    copy(target);
  } else if (dataset.tickAll) {
    for (const box of target.form.querySelectorAll(`[name="${dataset.tickAll}"]`)) box.checked = target.checked;
  }
});

document.addEventListener(
  "submit",
  (event) => {
    const chosen = [event.submitter, ...event.target.querySelectorAll("option:checked")];
    const asking = chosen.find((each) => each?.dataset.confirm);
    if (!asking || confirm(asking.dataset.confirm)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);

// A browser refuses a field in its own language, which is seldom Māori or Sinhala.
function rewordRefusal({ target }) {
  const { valueMissing, typeMismatch } = target.validity;
  const words = document.body.dataset[valueMissing ? "required" : typeMismatch && target.type];
  if (!words) return;
  target.setCustomValidity(words);
  // A form with such a message cannot be sent, and every sending starts with a click, even by Enter.
  for (const next of ["input", "click"]) {
    addEventListener(next, () => target.setCustomValidity(""), { capture: true, once: true });
  }
}

document.addEventListener("invalid", rewordRefusal, true);

// A form marked data-keep has its text and choices kept on the device until the server has taken it.

const keyOf = (form) => `form:${new URL(form.getAttribute("action") ?? "", location).pathname}`;
const valuesOf = (form) => [...form.querySelectorAll("textarea, select, input:is([type=text], [type=url])")];
const boxesOf = (form) => [...form.querySelectorAll("[type=checkbox], [type=radio]")];
const tickOf = (box) => `${box.name}=${box.value}`;

function remember(form, sent) {
  const values = Object.fromEntries(valuesOf(form).map((field) => [field.name, field.value]));
  const ticked = boxesOf(form).filter((box) => box.checked).map(tickOf);
  keep(keyOf(form), { values, ticked, sent });
}

function putBack(field, value) {
  if (value === field.value || (field.options && ![...field.options].some((option) => option.value === value))) return;
  field.value = value;
  // What will be sent must not be folded away.
  field.closest("details")?.setAttribute("open", "");
}

function restore() {
  const wentBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const signedInAgain = document.referrer.includes("/login/");
  const failed = wentBack || signedInAgain || document.querySelector(".unsent, [role=alert]:not([hidden])");
  for (const [key, kept] of recallAll("form:")) {
    if (kept.sent && failed) keep(key, { ...kept, sent: false });
    else if (kept.sent) forget(key);
  }
  for (const form of document.querySelectorAll("form[data-keep]")) {
    const kept = recall(keyOf(form));
    if (!kept) continue;
    for (const field of valuesOf(form)) putBack(field, kept.values[field.name] ?? field.value);
    for (const box of boxesOf(form)) box.checked = kept.ticked.includes(tickOf(box));
  }
}

document.addEventListener("input", ({ target }) => target.form?.matches("[data-keep]") && remember(target.form, false));
document.addEventListener("submit", ({ target }) => target.matches("[data-keep]") && remember(target, true), true);
document.addEventListener("htmx:afterSettle", restore);
if (document.body.dataset.user) restore();

function listUnsavedDrafts(section) {
  const list = section.querySelector("ul");
  for (const [, { url, values }] of recallAll("draft:")) {
    if (!url.startsWith(location.pathname)) continue;
    const link = Object.assign(document.createElement("a"), { className: "row-main", href: url, dir: "auto" });
    const asked = values.question || values.question_en || values.prompt || values.prompt_en;
    link.textContent = asked || list.dataset.untitled;
    list.appendChild(Object.assign(document.createElement("li"), { className: "row" })).append(link);
    section.hidden = false;
  }
}

document.querySelectorAll("#on-device").forEach(listUnsavedDrafts);

function closeMenuGroups(event) {
  for (const group of document.querySelectorAll("#menu details[open]")) {
    if (event.key === "Escape" || (event.type === "click" && !group.contains(event.target))) group.open = false;
  }
}

addEventListener("click", closeMenuGroups);
addEventListener("keydown", closeMenuGroups);
