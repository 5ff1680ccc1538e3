// Reading and writing the editor's fields as one plain object.

export const form = document.querySelector("#editor");

const NOT_CONTENT = ["csrfmiddlewaretoken", "version", "new_source"];

export function read() {
  return Object.fromEntries([...new FormData(form)].filter(([name]) => !NOT_CONTENT.includes(name)));
}

/** The values that the page came with, whatever was typed while this script was still loading. */
export function served() {
  const values = {};
  for (const field of form.querySelectorAll("textarea, select, input")) {
    if (NOT_CONTENT.includes(field.name) || (field.type === "radio" && !field.defaultChecked)) continue;
    const preset = field.options && [...field.options].find((option) => option.defaultSelected);
    values[field.name] = field.options ? (preset?.value ?? "") : field.defaultValue;
  }
  return values;
}

export function write(values) {
  for (const field of form.querySelectorAll("textarea, select, input")) {
    if (NOT_CONTENT.includes(field.name)) continue;
    if (field.type === "radio") field.checked = field.value === values[field.name];
    else field.value = values[field.name] ?? "";
  }
  form.dispatchEvent(new Event("written"));
}

/** The names of the fields in which two sets of values differ. */
export function differences(a, b) {
  const text = (value) => (value ?? "").normalize().replace(/\r\n?/g, "\n");
  return Object.keys({ ...a, ...b }).filter((name) => text(a[name]) !== text(b[name]));
}

/** Say that code, and not typing, has changed something. */
export function changed() {
  form.dispatchEvent(new Event("input"));
}
