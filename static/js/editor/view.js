// Showing what the server said.

import { differences, form } from "./fields.js";

const status = form.querySelector("#status");
const lastShown = new WeakMap();

export function say(state) {
  status.textContent = status.dataset[state];
  status.dataset.state = state;
}

/** `sent` are the values that the reply is about. */
export function showNotes({ slots, send_label }, sent) {
  for (const slot of form.querySelectorAll("[data-slot]")) {
    const html = slots[slot.dataset.slot] ?? "";
    // Never pull a box away from under someone who is typing a reason in it.
    if (lastShown.get(slot) === html || slot.querySelector("input:focus")) continue;
    lastShown.set(slot, html);
    const typed = [...slot.querySelectorAll("input")].filter(({ name, value }) => value !== sent[name]);
    slot.innerHTML = html;
    for (const { name, value } of typed) {
      if (form.elements[name]) form.elements[name].value = value;
    }
  }
  form.querySelector("#send-label").textContent = send_label;
}

export function showFirstError() {
  form.classList.add("tried");
  const slot = form.querySelector(".note.error")?.closest("[data-slot]");
  if (!slot) return;
  slot.closest("details")?.setAttribute("open", "");
  form.querySelector(`[aria-describedby~="${slot.id}"]`)?.focus({ preventScroll: true });
  slot.scrollIntoView({ block: "center" });
}

/** Why the server would not save, in the bar, which is always in sight. Without a cause, it goes away. */
export function showTrouble(cause, signedOut) {
  const notice = form.querySelector("#trouble");
  notice.hidden = !cause;
  notice.querySelector("span").textContent = cause ?? "";
  notice.querySelector("a").hidden = !signedOut;
}

export function pointAtTrouble() {
  form.querySelector("#conflict:not([hidden]), #trouble:not([hidden]) a")?.focus();
}

function shown(name, value) {
  const chosen = value && [...(form.elements[name]?.options ?? [])].find((option) => option.value === value);
  if (chosen) return chosen.text;
  const ticked = [...form.querySelectorAll(".choosing input")].find((at) => at.name === name && at.value === value);
  if (ticked) return ticked.closest("label").textContent.trim();
  return name === "answer_index" && value ? `✓ ${String.fromCharCode(65 + Number(value))}` : value || "—";
}

/** Resolves to "ours" or "theirs". */
export function askWhichVersion(ours, theirs) {
  const panel = form.querySelector("#conflict");
  const body = panel.querySelector("tbody");
  body.replaceChildren();
  for (const name of differences(ours, theirs).filter((each) => each !== "evidence_occurrence")) {
    const row = body.insertRow();
    const dir = form.elements[name]?.dir || "auto";
    for (const values of [ours, theirs]) {
      Object.assign(row.insertCell(), { dir, textContent: shown(name, values[name]) });
    }
  }
  panel.hidden = false;
  panel.scrollIntoView({ block: "center" });
  return new Promise((resolve) => {
    panel.onclick = ({ target }) => {
      if (!target.dataset.choose) return;
      panel.hidden = true;
      resolve(target.dataset.choose);
    };
  });
}
