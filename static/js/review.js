// Hotkeys for reviewing.

import { composing } from "./device.js";

/** A Latin letter is itself, wherever a French keyboard puts it. Any other key, such as an Arabic one, is its place. */
function keyOf({ code, key }) {
  if (/^[a-z]$/i.test(key)) return `Key${key.toUpperCase()}`;
  return code === "NumpadEnter" ? "Enter" : code.replace("Numpad", "Digit");
}

const TYPING_MS = 700;
let lastLetterAt = -Infinity;

// A letter that follows another is someone typing outside the note, and must decide nothing.
function isTyping({ code, key, timeStamp }) {
  // Arabic, Thai and Devanagari also have letters where English has punctuation. The digits' keys are hotkeys.
  if (!code.startsWith("Key") && (code.startsWith("Digit") || !/^[\p{L}\p{M}]$/u.test(key))) {
    if (/Escape|Enter/.test(code)) lastLetterAt = -Infinity;
    return false;
  }
  const soon = timeStamp - lastLetterAt < TYPING_MS;
  lastLetterAt = timeStamp;
  return soon;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (composing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const typing = isTyping(event);
  if (target.matches("textarea, select, input[type=text]")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  // The word's next space would press the button that its first letter reached.
  if (typing && target.matches("button")) target.blur();
  const key = CSS.escape(keyOf(event));
  if (key === "Enter" && target.matches("a, button, summary")) return;
  const control = document.querySelector(`[data-key="${key}"], [data-focus-key="${key}"]`);
  if (!control || (typing && control.matches("button"))) return;
  event.preventDefault();
  // A key held down acts once.
  if (event.repeat) return;
  control.focus({ preventScroll: control.matches("button") });
  if (control.dataset.key) control.click();
});

// The header came with the first item, and a change of language must lead back to this one.
document.addEventListener("htmx:pushedIntoHistory", ({ detail }) => {
  document.querySelector(".top [name=next]")?.setAttribute("value", detail.path);
  document.querySelector(".top .globe").search = new URLSearchParams({ next: detail.path });
});

document.addEventListener("htmx:afterSettle", () => {
  const problem = document.querySelector("#main [role=alert]:not([hidden])");
  (document.querySelector("[aria-invalid=true], #blind [autofocus]") ?? document.querySelector("#main")).focus({ preventScroll: true });
  // After this event htmx scrolls to the top, which on a phone is far from the problem.
  requestAnimationFrame(() => problem?.scrollIntoView({ block: "center" }));
});

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    Object.assign(document.querySelector("#offline"), { hidden: false }).focus();
  });
}
