// Lets a file field take dropped files and folders, a pasted picture, or a photo from the camera.

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const found = [];
  // A folder is read in batches, until one comes back empty.
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const child of batch) found.push(...(await filesIn(child)));
  }
  return found;
}

async function droppedFiles({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.length ? (await Promise.all(entries.map(filesIn))).flat() : [...files];
}

function setUp(zone) {
  const input = zone.querySelector("input[name]");
  const preview = zone.querySelector(".preview");
  const refusal = zone.querySelector("[data-refusal]");

  function chosen() {
    // Saying so now spares a slow line the whole upload.
    const tooLarge = [...input.files].some((file) => file.size > input.dataset.maxMegabytes * 2 ** 20);
    if (tooLarge) input.value = "";
    Object.assign(refusal, { hidden: !tooLarge, textContent: tooLarge ? zone.dataset.tooLarge : "" });
    if (!preview) return;
    URL.revokeObjectURL(preview.src);
    preview.hidden = true;
    preview.onload = () => (preview.hidden = false);
    if (input.files.length) preview.src = URL.createObjectURL(input.files[0]);
  }

  function take(files) {
    if (!files.length) return;
    const transfer = new DataTransfer();
    for (const file of input.multiple ? files : [files[0]]) transfer.items.add(file);
    input.files = transfer.files;
    chosen();
  }

  input.addEventListener("change", chosen);
  zone.querySelector(".camera input")?.addEventListener("change", ({ target }) => take([...target.files]));
  // Text copied from a document often carries a picture of itself, which nobody means to upload.
  document.addEventListener("paste", ({ clipboardData }) => {
    if (!clipboardData.types.includes("text/plain")) take([...clipboardData.files]);
  });
  // The whole page takes the drop: a near miss would otherwise replace the form with the file.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.remove("over");
    take(await droppedFiles(event.dataTransfer));
  });
}

document.querySelectorAll("[data-drop]").forEach(setUp);
