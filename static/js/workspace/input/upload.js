/** Take a picture from the file button, a drop anywhere on the page, or a paste. */

import { ask } from "../../lib/api.js";
import { byId, contextOf, h } from "../../lib/dom.js";
import { sceneCall } from "../calls.js";
import { dismiss, report } from "../notices.js";
import { store } from "../state.js";

/** The picture travels with every question about it, so a large one is scaled down first. */
const LARGEST_FILE_SENT = 200_000;
const LONGEST_SIDE = 640;

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
export const dataUrlOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });

/** @param {Blob} file */
async function compact(file) {
  const picture =
    file.size > LARGEST_FILE_SENT && (await createImageBitmap(file).catch(() => null));
  if (!picture) return dataUrlOf(file);
  const zoom = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * zoom));
  const pen = contextOf(h("canvas", { width, height }));
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, width, height);
  return pen.canvas.toDataURL("image/webp", 0.95);
}

/** @param {Blob} file */
export async function usePicture(file) {
  const source = { image: await compact(file) };
  // Try it first, so that a file which cannot be read does not replace what is on the pad.
  await ask(sceneCall({ ...store.state, source }, "trace", { layers: [] }));
  dismiss();
  store.set({ source });
}

/** @param {FileList | null | undefined} files */
function useFirst(files) {
  if (files?.length) usePicture(files[0]).catch(report);
}

export function mountUpload() {
  const chooser = byId("upload-file");
  byId("upload").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    useFirst(chooser.files);
    chooser.value = "";
  });
  addEventListener("paste", (event) => useFirst(event.clipboardData?.files));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    useFirst(event.dataTransfer.files);
  });
}
