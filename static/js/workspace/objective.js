/** The controls that say which loss is differentiated. */

import { dropdown } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { range, sizeOf } from "../lib/tensor.js";
import { store } from "./state.js";

/** @type {[string, string][]} */
export const LOSSES = [
  ["cross_entropy", "Cross-entropy"],
  ["squared_error", "Squared error"],
];
const MOST_OUTPUTS_OFFERED = 1000;

/** @param {AbortSignal} [until] */
export function objectiveControls(until) {
  const element = h("div", { class: "row controls" });
  let shown = "";
  store.watch(
    ["model", "target", "loss"],
    ({ model, target, loss }) => {
      // Training renews the model many times a second, which must not close an open list.
      const key = JSON.stringify([model.id, model.classes, target, loss]);
      if (key === shown) return;
      shown = key;
      const outputs = Math.min(
        sizeOf(model.layers.at(-1)?.output_shape ?? []),
        MOST_OUTPUTS_OFFERED,
      );
      const names = model.classes ?? range(outputs).map((index) => `output ${index}`);
      /** @type {[string, string][]} */
      const targets = names.map((name, index) => [String(index), name]);
      if (model.classes) targets.unshift(["", "predicted"]);
      fill(
        element,
        dropdown("Target", targets, String(target ?? ""), (value) =>
          store.set({ target: value ? Number(value) : null }),
        ),
        dropdown("Loss", LOSSES, loss, (value) => store.set({ loss: value })),
      );
    },
    until,
  );
  return element;
}
