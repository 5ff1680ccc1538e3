import { composing } from "../device.js";
import { form } from "./fields.js";
import { edited, enterBox, resume, save, saveSoon, send } from "./saving.js";
import { focusNextBox, setUpTools } from "./tools.js";

form.addEventListener("focusin", enterBox);
form.addEventListener("input", edited);
form.addEventListener("compositionend", () => saveSoon());

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = event.submitter;
  if (button?.name === "aligned") save({ aligned: button.value });
  else if (button?.value === "attach") send({ action: "attach", new_source: form.elements.new_source.value });
  else if (button?.name === "action" && button.value !== "save") send({ action: button.value });
  else save();
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || composing(event)) return;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    send({ action: "send" });
  } else if (event.target.matches("textarea:not([name^=explanation], [data-lines])") && !event.shiftKey) {
    event.preventDefault();
    focusNextBox(event.target);
  }
});

setUpTools();
resume();
form.dataset.ready = "";
