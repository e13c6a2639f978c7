/** Make a file the workspace's input. */

import { ask } from "../../lib/api.js";
import { contextOf, h } from "../../lib/dom.js";
import { dismiss } from "../notices.js";
import { store } from "../state.js";
import { byLayer, traceCall } from "../tracing.js";

/** @import { Source } from "../state.js" */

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

/**
 * @param {CanvasImageSource} picture
 * @param {number} width
 * @param {number} height
 * @param {number} longestSide
 */
export function scaledDown(picture, width, height, longestSide) {
  const zoom = Math.min(1, longestSide / Math.max(width, height));
  const size = { width: Math.ceil(width * zoom), height: Math.ceil(height * zoom) };
  const pen = contextOf(h("canvas", size));
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, size.width, size.height);
  return pen.canvas;
}

/** @param {Blob} file */
async function compact(file) {
  const picture =
    file.size > LARGEST_FILE_SENT && (await createImageBitmap(file).catch(() => null));
  if (!picture) return dataUrlOf(file);
  return scaledDown(picture, picture.width, picture.height, LONGEST_SIDE).toDataURL(
    "image/webp",
    0.95,
  );
}

/**
 * Try an input first, so that one which cannot be read does not replace what is shown. The trial's
 * coarse maps are quick to fetch, and stand in until the exact ones come.
 * @param {Source} source
 */
export async function useSource(source) {
  const trial = { ...store.state, source, moving: true };
  const answer = await ask(traceCall(trial));
  if (trial.model.id !== store.state.model.id) return;
  dismiss();
  store.set({ source, ...(!store.state.walking && { trace: byLayer(answer, trial) }) });
}

/** @param {Blob} file */
export const usePicture = async (file) => useSource({ image: await compact(file) });
