/** For a model that reads plain numbers rather than pictures: type them, or draw random ones. */

import { byId } from "../../lib/dom.js";
import { showShape } from "../../lib/format.js";
import { nested, sizeOf } from "../../lib/tensor.js";
import { notify, report } from "../notices.js";
import { store } from "../state.js";
import { useSource } from "./upload.js";

/** @param {string} text */
async function useTyped(text) {
  const shape = store.state.model.input_shape;
  const data = text
    .replaceAll("−", "-")
    .split(/[\s,;[\]]+/)
    .filter(Boolean)
    .map(Number);
  if (data.length !== sizeOf(shape) || !data.every(Number.isFinite)) {
    return notify(
      `The input needs ${sizeOf(shape)} numbers (${showShape(shape)}), with spaces between.`,
    );
  }
  await useSource({ input: nested({ shape, data }) });
}

export function mountValues() {
  const field = byId("values");
  field.addEventListener("change", () => useTyped(field.value).catch(report));
  byId("random-values").addEventListener("click", () => {
    const length = sizeOf(store.state.model.input_shape);
    useTyped(Array.from({ length }, () => (2 * Math.random() - 1).toFixed(2)).join(" ")).catch(
      report,
    );
  });
  store.watch(["source"], ({ source }) => {
    if (source.input) field.value = [source.input].flat(4).join(" ");
  });
}
