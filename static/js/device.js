// What is kept on this device, per person. Storage may be full or switched off, and that must break nothing.

const prefix = `nrityam:${document.body.dataset.user}:`;

export function keep(key, value) {
  try {
    localStorage.setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(prefix + key));
  } catch {
    return null;
  }
}

export function forget(key) {
  try {
    localStorage.removeItem(prefix + key);
  } catch {
    // Then nothing was kept.
  }
}

/** [key, value] for every key that starts with `start`. */
export function recallAll(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix + start));
    return keys.map((key) => key.slice(prefix.length)).map((key) => [key, recall(key)]).filter(([, value]) => value);
  } catch {
    return [];
  }
}

/** Whether another person who uses this device keeps something under a key that starts with `start`. */
export function keptByAnother(start) {
  try {
    return Object.keys(localStorage).some((key) => !key.startsWith(prefix) && key.includes(`:${start}`));
  } catch {
    return false;
  }
}

/** While an input method composes a word, its keys are its own. Safari says so only by code 229. */
export function composing(event) {
  return event.isComposing || event.keyCode === 229;
}
