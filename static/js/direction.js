// Under dir="auto" a browser follows the first letter, so "UNESCO سجلت …" would run left to right.
// Text in scripts of both directions follows its words instead. Text in a known language has its own `dir`.

const GUESSED = '[dir="auto"], bdi:not([dir]), [data-guessed]';
const RIGHT_TO_LEFT = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// Less than half, because Arabic joins its small words to the next, and borrows Latin names more than it lends.
const SHARE = 0.4;

function directionOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return "auto";
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word) && !word.includes("://"));
  const leftward = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  if (leftward === words.length) return "auto";
  return leftward >= SHARE * words.length || /[؟۔]\s*$/.test(text) ? "rtl" : "ltr";
}

function followsFirstLetter(line) {
  return ["auto", RIGHT_TO_LEFT.test(line.match(/\p{L}/u)) ? "rtl" : "ltr"].includes(directionOf(line));
}

function setDirection(element) {
  const text = element.matches("input, textarea") ? element.value : element.textContent;
  // Under "auto" each line runs its own way, as a note in both Arabic and English needs.
  const direction = text.split("\n").every(followsFirstLetter) ? "auto" : directionOf(text);
  if (direction === (element.dir || "auto")) return;
  element.dir = direction;
  element.dataset.guessed = "";
}

const setAll = () => document.querySelectorAll(GUESSED).forEach(setDirection);

setAll();
new MutationObserver(setAll).observe(document.body, { childList: true, subtree: true });
document.addEventListener("input", ({ target }) => target.matches(GUESSED) && setDirection(target));
