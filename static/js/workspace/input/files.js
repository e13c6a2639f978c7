/** The ways that a file arrives: a button, a drop anywhere on the page, or a paste. */

import { byId } from "../../lib/dom.js";
import { report } from "../notices.js";

/** @typedef {(file: File) => Promise<unknown>} UseFile */

/**
 * @param {FileList | null | undefined} files
 * @param {UseFile} use
 */
function useFirst(files, use) {
  if (files?.length) use(files[0]).catch(report);
}

/**
 * @param {string} id A button, whose file input has the id `${id}-file`.
 * @param {UseFile} use
 */
export function onFileChosen(id, use) {
  const chooser = byId(`${id}-file`);
  byId(id).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    useFirst(chooser.files, use);
    chooser.value = "";
  });
}

/** @param {UseFile} use */
export function onFileDropped(use) {
  addEventListener("paste", (event) => useFirst(event.clipboardData?.files, use));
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
    useFirst(event.dataTransfer.files, use);
  });
}
