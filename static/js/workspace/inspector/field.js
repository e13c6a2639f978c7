/** The Field tab: what the selected unit reads or affects, and how fields grow layer by layer. */

import { mapsFigure } from "../../figures/figure.js";
import { segmented } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { count, showShape } from "../../lib/format.js";
import { note, section, table } from "../../lib/prose.js";
import { sizeOf } from "../../lib/tensor.js";
import { theme } from "../../lib/theme.js";
import { INPUT, middleOf, valueColours } from "../layers.js";
import { store } from "../state.js";
import { reachCall } from "../tracing.js";
import { jumpTo, unitLink } from "./pieces.js";

/** @import { Part } from "./live.js" */
/** @import { State } from "../state.js" */

const READINGS = {
  could: "Could reach",
  did: "Did reach",
  strength: "Strength",
  affects: "Affects",
};
const MEANINGS = {
  could: "Everything that is wired to this unit, whatever the input.",
  did: "What got here for this input, through the pooling winners and the open ReLUs.",
  strength: "This unit’s gradient by each earlier value: violet raises it, green lowers it.",
  affects: "Every later unit that this one is wired to.",
};

/** @param {State} state */
function fieldOnInput({ model, trace, reach }) {
  const [input, reached] = [trace?.activations[INPUT], reach?.layers[INPUT]];
  if (!input || !reached) return null;
  const layout = {
    side: input.shape[0] === 1 ? 196 : 104,
    across: input.shape.length > 1 ? 3 : 16,
  };
  const pick = (/** @type {number} */ cell) => jumpTo(INPUT, cell);
  return reach?.reading === "strength"
    ? mapsFigure("∂unit / ∂input", reached, { ...layout, palette: "gradients", pick })
    : mapsFigure("on the input", input, {
        ...layout,
        ...valueColours(model, INPUT),
        field: reached.data,
        pick,
      });
}

/** @param {State} state */
function growth({ model, reach }) {
  const { counts = {} } = /** @type {{counts?: Record<string, number>}} */ (reach ?? {});
  const rows = model.layers.map((layer) => {
    const { name, output_shape, receptive_field: field } = layer;
    return [
      unitLink(middleOf(layer, 0), name),
      field ? showShape(field.size) : "–",
      field ? [...new Set(field.jump)].join(", ") : "–",
      name in counts ? `${count(counts[name])} of ${count(sizeOf(output_shape))}` : "",
    ];
  });
  const chosen = model.layers.findIndex(({ name }) => name === reach?.place.layer);
  return section(
    "Layer by layer",
    table(["layer", "size", "jump", "units lit"], rows, { chosen }),
    note(
      "Size is the field in input cells. Jump is how far apart two neighbouring units’ fields lie.",
    ),
  );
}

/**
 * @param {AbortSignal} until
 * @returns {Part}
 */
export function fieldTab(until) {
  const readings = segmented("Reading", READINGS, (reading) => store.set({ reading }));
  const body = h("div", { class: "stack" });
  function render() {
    const { state } = store;
    const reading = state.reach?.reading ?? state.reading;
    readings.show(reading);
    fill(body, note(MEANINGS[reading]), fieldOnInput(state), growth(state));
  }
  store.watch(["reach", "trace"], render, until);
  theme.watch(["dark"], render, until);
  return {
    element: h("div", { class: "stack" }, h("div", { class: "controls" }, readings.element), body),
    calls: () => [reachCall(store.state) ?? []].flat(),
  };
}
