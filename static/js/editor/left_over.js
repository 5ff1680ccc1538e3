// Shows text that is still on this device for a question that can no longer be edited.

import { forget, recallAll } from "../device.js";

const section = document.querySelector("#left-over");
const left = recallAll(`draft:${section.dataset.item}:`);

for (const [name, text] of left.flatMap(([, { values }]) => Object.entries(values))) {
  if (!text || !/^(question|options|explanation|prompt|norm|good_reply|accepted|reference|points)/.test(name)) continue;
  section.querySelector("ul").append(Object.assign(document.createElement("li"), { dir: "auto", textContent: text }));
}
section.hidden = !left.length;
section.querySelector("button").onclick = () => {
  for (const [key] of left) forget(key);
  section.hidden = true;
};
