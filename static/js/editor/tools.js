// The editor's tools: formats, moving options, swapping languages, evidence, glossary and examples.

import { keep, recall } from "../device.js";
import { changed, form, read, served, write } from "./fields.js";

function moveOption(button) {
  const from = Number(button.closest("[data-row]").dataset.row);
  const to = from + Number(button.dataset.move);
  const values = read();
  for (const name of ["options", "options_en"]) {
    [values[`${name}.${from}`], values[`${name}.${to}`]] = [values[`${name}.${to}`], values[`${name}.${from}`]];
  }
  if (values.answer_index === String(from)) values.answer_index = String(to);
  else if (values.answer_index === String(to)) values.answer_index = String(from);
  write(values);
  changed();
  form.querySelector(`[data-row="${to}"] [data-move="${button.dataset.move}"]:enabled`)?.focus();
}

/** The boxes themselves move, so that Tab follows what the eye sees. */
function putFirst(language) {
  for (const box of form.querySelectorAll(language === "english" ? ".side_en" : ".side:not(.side_en)")) {
    if (box.previousElementSibling?.matches(".side")) box.parentElement.prepend(box);
  }
  form.dataset.first = language;
}

function swapLanguages() {
  putFirst(form.dataset.first === "english" ? "native" : "english");
  keep("first-language", form.dataset.first);
}

/** Only the browser sees which language came first, since both may reach the server in one save. */
function watchFirstLanguage(original) {
  const boxes = [...form.querySelectorAll("textarea")];
  const begun = (values) => boxes.filter((box) => values[box.name].trim());
  let blank = !begun(served()).length;

  function look() {
    const [first] = begun(read());
    if (blank && first) original.value = first.lang;
    blank = !first;
  }

  // While the event is on its way down, so that the value is set before anything is kept or saved.
  form.addEventListener("input", look, true);
  form.addEventListener("written", () => (blank = !begun(read()).length));
  look();
}

let lastBox = form.querySelector("textarea:not([readonly])");

function insert(box, text) {
  box.focus();
  // Unlike setting the value, this can be undone with Ctrl+Z.
  if (!document.execCommand("insertText", false, text)) {
    box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
    changed();
  }
}

function insertTerm({ dataset }) {
  insert(lastBox, (lastBox.lang === "en" && dataset.english) || dataset.native);
}

function useEarlier({ dataset }) {
  const box = form.elements[dataset.fills];
  box.select();
  insert(box, dataset.text);
}

function showExamples() {
  for (const example of form.querySelectorAll("[data-example-of]")) {
    example.hidden = form.elements[example.dataset.exampleOf].value !== example.dataset.term;
  }
}

function showFormat() {
  const chosen = form.elements.format?.value;
  if (!chosen) return;
  for (const part of form.querySelectorAll("[data-format]")) part.hidden = part.dataset.format !== chosen;
}

function setUpEvidence(passage) {
  const [mark, clear] = form.querySelectorAll("#mark-evidence, #clear-evidence");
  const text = passage.textContent;
  const { evidence, evidence_occurrence: occurrence } = form.elements;
  let selected = ["", 0];

  /** [start, end] for each time that the words stand in the passage. The server counts in the same way. */
  function places(words) {
    const pattern = words.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const found = words.trim() ? text.matchAll(new RegExp(`(?=(${pattern.join("\\s+")}))`, "g")) : [];
    return [...found].map(({ index, 1: match }) => [index, index + match.length]);
  }

  function draw() {
    const [start, end] = places(evidence.value)[(occurrence.value || 1) - 1] ?? [];
    const marked = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
    passage.replaceChildren(...(end ? [text.slice(0, start), marked, text.slice(end)] : [text]));
    clear.hidden = !evidence.value;
  }

  function setEvidence(words, offset) {
    evidence.value = words;
    occurrence.value = 1 + places(words).filter(([start]) => start < offset).length;
    mark.disabled = true;
    draw();
    changed();
  }

  // Remembered, because on a phone the tap on the button ends the selection.
  document.addEventListener("selectionchange", () => {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.containsNode(passage, true)) return;
    const range = selection.getRangeAt(0).cloneRange();
    if (!passage.contains(range.startContainer)) range.setStart(passage, 0);
    if (!passage.contains(range.endContainer)) range.setEnd(passage, passage.childNodes.length);
    const words = range.toString().trim();
    range.setEnd(range.startContainer, range.startOffset);
    range.setStart(passage, 0);
    selected = [words, range.toString().length];
    mark.disabled = !words;
  });
  mark.onclick = () => setEvidence(...selected);
  clear.onclick = () => setEvidence("", 0);
  form.addEventListener("written", draw);
  draw();
}

/** Where `field-sizing` is unknown, as on older iPhones, a long option would be read through a slit. */
function growBoxes() {
  for (const box of form.querySelectorAll(".side textarea")) {
    const borders = box.offsetHeight - box.clientHeight;
    if (box.scrollHeight > box.offsetHeight) box.style.blockSize = `${box.scrollHeight + borders}px`;
  }
}

/** Down the same language, and from its last option to the other language's question. */
export function focusNextBox(box) {
  const boxes = [...form.querySelectorAll("textarea:not([name^=explanation], [data-format][hidden] *)")];
  const [same, other] = [true, false].map((wanted) => boxes.filter((each) => (each.lang === box.lang) === wanted));
  (same[same.indexOf(box) + 1] ?? other.find((each) => !each.value))?.focus();
}

export function setUpTools() {
  putFirst(form.dataset.first || recall("first-language") || "native");
  if (form.querySelector("#mark-evidence")) setUpEvidence(form.querySelector("#passage"));
  if (form.elements.original) watchFirstLanguage(form.elements.original);
  form.addEventListener("focusin", ({ target }) => target.matches("textarea:not([readonly])") && (lastBox = target));
  form.addEventListener("change", showExamples);
  form.addEventListener("written", showExamples);
  for (const event of ["change", "written"]) form.addEventListener(event, showFormat);
  showFormat();
  if (!CSS.supports("field-sizing", "content")) {
    for (const event of ["input", "change", "written"]) form.addEventListener(event, growBoxes);
    form.addEventListener("toggle", growBoxes, true);
    growBoxes();
  }
  form.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.move) moveOption(button);
    else if (button?.dataset.native) insertTerm(button);
    else if (button?.dataset.fills) useEarlier(button);
    else if (button?.id === "swap") swapLanguages();
  });
}
