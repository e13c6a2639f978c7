/** Type over the selected unit's weights, or load a classic kernel into its filter. */

import { cellColours } from "../../figures/palettes.js";
import { ask } from "../../lib/api.js";
import { button, dropdown } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { note, section } from "../../lib/prose.js";
import { newestWins } from "../../lib/tasks.js";
import { largestMagnitude, nested, range, ravel, row, sizeOf, unravel } from "../../lib/tensor.js";
import { sceneCall, WEIGHT_KEYS } from "../calls.js";
import { hasFilters } from "../layers.js";
import { report } from "../notices.js";
import { store } from "../state.js";
import { subject } from "./live.js";
import { openChannel, openedChannel } from "./pieces.js";

/** @import { Tensor } from "../../lib/types.js" */
/** @import { Subject } from "./live.js" */

const MOST_FIELDS = 121;

/**
 * Each gives a weight from its offsets from the kernel's middle, and the number of weights.
 * @type {Record<string, (offsets: number[], taps: number) => number>}
 */
const PRESETS = {
  "Vertical edge": (offsets, taps) => (4 * Math.sign(offsets.at(-1) ?? 0)) / taps,
  "Horizontal edge": (offsets, taps) => (4 * Math.sign(offsets.at(-2) ?? 0)) / taps,
  Blur: (_, taps) => 1 / taps,
  Zero: () => 0,
};

/**
 * @param {string} layer
 * @param {string} parameter
 * @param {number[]} index
 * @param {any} values
 */
function overwrite(layer, parameter, index, values) {
  const kept = store.state.overwrite.filter(
    (each) =>
      each.layer !== layer ||
      each.parameter !== parameter ||
      index.some((n, axis) => n !== each.index[axis]),
  );
  store.set({ overwrite: [...kept, { layer, parameter, index, values }] });
}

/**
 * @param {string} layer
 * @param {string} parameter
 * @param {number[]} index
 * @param {Tensor} tensor The part of the parameter that belongs to the selected channel.
 */
function numberField(layer, parameter, index, tensor) {
  const [value, label] = [
    tensor.data[ravel([0, ...index.slice(1)], tensor.shape)],
    `${parameter} ${index.join(", ")}`,
  ];
  const field = h("input", {
    ...{
      class: "cell",
      type: "number",
      step: "any",
      value: Number(value.toFixed(2)),
      required: true,
    },
    "aria-label": label,
    "data-key": label,
    style: cellColours("values", value, largestMagnitude(tensor.data)),
  });
  field.addEventListener(
    "change",
    () => field.reportValidity() && overwrite(layer, parameter, index, field.valueAsNumber),
  );
  return field;
}

/**
 * @param {Subject} chosen
 * @param {Tensor} weight
 */
function kernelEditor(chosen, weight) {
  const { name } = chosen.layer;
  const index = [chosen.selection.unit[0], openedChannel(chosen)];
  const { shape } = row(row(weight, 0), index[1]);
  const taps = range(sizeOf(shape)).map((tap) => unravel(tap, shape));
  const presets = Object.entries(PRESETS).map(([label, weigh]) =>
    button(label, () => {
      const data = taps.map((tap) =>
        weigh(
          tap.map((n, axis) => n - (shape[axis] - 1) / 2),
          taps.length,
        ),
      );
      overwrite(name, "weight", index, nested({ shape, data }));
    }),
  );
  /** @type {[string, string][]} */
  const channels = range(weight.shape[1]).map((channel) => [String(channel), String(channel)]);
  const style = { gridTemplateColumns: `repeat(${shape.at(-1)}, var(--cell))` };
  return h(
    "div",
    { class: "row top" },
    taps.length <= MOST_FIELDS &&
      h(
        "div",
        { class: "numbers editable", style },
        taps.map((tap) => numberField(name, "weight", [...index, ...tap], weight)),
      ),
    h(
      "div",
      { class: "stack tight controls" },
      channels.length > 1 &&
        dropdown("Channel", channels, String(index[1]), (value) =>
          openChannel(chosen, Number(value)),
        ),
      presets,
    ),
  );
}

/** @param {AbortSignal} until */
export function weightEditor(until) {
  const element = h("div");
  let shown = "";

  async function render() {
    const chosen = subject();
    if (!chosen?.layer.parameter_count) {
      shown = "";
      return fill(element);
    }
    const { layer, selection } = chosen;
    const narrowing = { layers: [layer.name], channels: { [layer.name]: [selection.unit[0]] } };
    const fields = { include: ["parameters"], ...narrowing, with_input: false };
    const { weight, bias } = (await ask(sceneCall(chosen, "trace", fields))).layers[0].parameters;
    // Redrawing would throw away a number that is half typed.
    const own = [weight, bias].map((tensor) => tensor && Array.from(tensor.data));
    const key = JSON.stringify([
      selection.layer,
      selection.unit[0],
      selection.weight,
      chosen.inputChannel,
      own,
    ]);
    if (key === shown) return;
    shown = key;
    const typing = element.querySelector("input:focus");
    /** @type {(label: string, field: HTMLElement) => HTMLElement} */
    const labelled = (label, field) => h("div", { class: "field editable" }, label, field);
    const single = selection.weight ?? (weight.shape.length === 1 && selection.unit.slice(0, 1));
    const editor = hasFilters(layer)
      ? kernelEditor(chosen, weight)
      : single
        ? labelled(
            `Weight [${single.join(", ")}]`,
            numberField(layer.name, "weight", single, weight),
          )
        : note("Choose a weight in the Filters view to edit it.");
    const biasField =
      bias && labelled("Bias", numberField(layer.name, "bias", selection.unit.slice(0, 1), bias));
    const fresh = section(
      hasFilters(layer) ? `Edit filter ${selection.unit[0]}` : "Edit its weights",
      editor,
      biasField,
    );
    const successor =
      typing && fresh.querySelector(`[data-key="${typing.getAttribute("data-key")}"]`);
    fill(element, fresh);
    if (successor instanceof HTMLInputElement) successor.select();
  }

  store.watch([...WEIGHT_KEYS, "selection", "inputChannel"], newestWins(render, report), until);
  return element;
}
