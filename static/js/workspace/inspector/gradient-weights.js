/** The gradient of the selected unit's weights, and the terms behind any one of them. */

import { equation, mapsFigure } from "../../figures/figure.js";
import { numberGrid } from "../../figures/number-grid.js";
import { button } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { show, showPlace } from "../../lib/format.js";
import { formula, note, section } from "../../lib/prose.js";
import { argmax, range, ravel, reshaped, row, rows, sizeOf, unravel } from "../../lib/tensor.js";
import { objectiveOf, sceneCall } from "../calls.js";
import { hasFilters, isLarge, valueColours } from "../layers.js";
import { select } from "../state.js";
import { numericalCheck } from "./gradient-check.js";
import { live } from "./live.js";
import {
  channelPager,
  jumpTo,
  MOST_TILES,
  openChannel,
  openedChannel,
  termsTable,
} from "./pieces.js";

/** @import { Explanation, Tensor } from "../../lib/types.js" */
/** @import { Subject } from "./live.js" */

/** @param {Subject} subject */
function wordAt({ trace, layer, selection }) {
  const number = trace?.activations[layer.inputs[0]]?.data[selection.unit[1]] ?? 0;
  return Math.max(0, Math.min(layer.parameter_shapes.weight[1] - 1, Math.round(number)));
}

/**
 * The chosen weight, or else a filter's middle one, or the one on a dense unit's largest input.
 * @param {Subject} subject
 */
function weightOf(subject) {
  const { selection, layer } = subject;
  const [, ...middle] = layer.parameter_shapes.weight.map((side) => Math.floor(side / 2));
  if (hasFilters(layer)) middle[0] = openedChannel(subject);
  else if (layer.rule === "lookup") middle[0] = wordAt(subject);
  else if (middle.length)
    middle[0] = argmax(subject.trace?.activations[layer.inputs[0]]?.data ?? []);
  return selection.weight ?? [selection.unit[0], ...middle];
}

/**
 * @param {Subject} subject
 * @param {Tensor} gradient The selected filter's.
 */
function filterGradient(subject, gradient) {
  const [filter, channel, ...tap] = weightOf(subject);
  const kernel = row(gradient, channel);
  const grid = numberGrid(
    gradient.shape[0] > 1 ? `for input channel ${channel}` : "one for each weight",
    kernel,
    {
      palette: "gradients",
      chosen: ravel(tap, kernel.shape),
      pick: (cell) =>
        select({ ...subject.selection, weight: [filter, channel, ...unravel(cell, kernel.shape)] }),
    },
  );
  const first = channel - (channel % MOST_TILES);
  const channels =
    gradient.shape[0] > 1 &&
    mapsFigure("input channels", rows(gradient, first, first + MOST_TILES), {
      side: 30,
      across: 4,
      palette: "gradients",
      chosenTile: channel - first,
      byTile: true,
      pick: (cell) => openChannel(subject, first + Math.floor(cell / kernel.data.length)),
    });
  return section(
    `The gradient of filter ${filter}`,
    equation(grid, channels),
    channelPager(subject, channel),
  );
}

/**
 * @param {Subject} subject
 * @param {any} layers Traced: the layer that is read, if it is not the input, then this one.
 * @param {Tensor} input
 */
function outerProduct(subject, layers, input) {
  const own = layers.at(-1);
  const { shape, data } = own.parameter_gradients.weight;
  const reads = layers.length > 1 ? layers[0].activation : input;
  const [first, [unit, read]] = [own.channels?.[0] ?? 0, weightOf(subject)];
  const height = Math.min(120, 10 * shape[0]);
  /** @param {number} cell */
  const pick = (cell) => {
    const weight = unravel(cell, shape);
    weight[0] += first;
    select({ layer: own.name, unit: [weight[0]], weight });
  };
  return section(
    "The weights’ gradient is an outer product, ε yᵀ",
    h(
      "div",
      { class: "outer-product" },
      h("span"),
      mapsFigure("inputs, yᵀ", reshaped(reads, [1, 1, shape[1]]), {
        box: { width: 256, height: 14 },
      }),
      mapsFigure(
        own.channels ? `ε[${first}…]` : "errors, ε",
        reshaped(own.gradient, [1, shape[0], 1]),
        {
          box: { width: 14, height },
          palette: "gradients",
        },
      ),
      mapsFigure(
        "each error × each input",
        { shape: [1, ...shape], data },
        {
          box: { width: 256, height },
          palette: "gradients",
          chosen: ravel([unit - first, read], shape),
          pick,
        },
      ),
    ),
  );
}

/**
 * δ laid over the part of the input that one weight touches.
 * @param {Subject} subject
 * @param {Explanation} explanation
 */
function deltaOverInput({ model, layer }, { groups: [group] }) {
  if (!group || group.units.data.length === 1) return null;
  const pick = (/** @type {number} */ cell) => jumpTo(layer.name, group.units.data[cell]);
  const inputColours = layer.window ? valueColours(model, layer.inputs[0]) : {};
  return equation(
    mapsFigure("δ, its map’s gradient", reshaped(group.values), {
      side: 96,
      palette: "gradients",
      pick,
    }),
    "×",
    mapsFigure("input under it", reshaped(group.factors), { side: 96, ...inputColours }),
    "=",
    mapsFigure("products", reshaped(group.products), { side: 96, palette: "gradients", pick }),
  );
}

/**
 * The run of a dense layer's units that holds the selected one.
 * @param {Subject} subject
 */
const unitsNear = ({ selection: { unit } }) =>
  range(12).map((place) => unit[0] - (unit[0] % 12) + place);

/** @param {AbortSignal} until */
export function weightGradients(until) {
  let parameter = "weight";
  const check = numericalCheck(() => part.refresh());
  /** @param {Subject} subject */
  const placeOf = (subject) =>
    parameter === "bias" && subject.layer.parameter_shapes.bias
      ? { parameter, unit: subject.selection.unit.slice(0, 1) }
      : { parameter: "weight", unit: weightOf(subject) };

  const part = live(
    until,
    ["target", "loss", "inputChannel"],
    (subject) => {
      const { layer, selection } = subject;
      if (!layer.parameter_count) return {};
      const objective = objectiveOf(subject);
      const narrowing = hasFilters(layer)
        ? { layers: [layer.name], channels: [selection.unit[0]], include: ["parameter_gradients"] }
        : {
            layers: [...layer.inputs, layer.name],
            include: ["activations", "gradients", "parameter_gradients"],
            ...(isLarge(subject.model) && { channels: { [layer.name]: unitsNear(subject) } }),
          };
      const fields = {
        layer: layer.name,
        ...placeOf(subject),
        terms: 5,
        ...objective,
        ...check.fields(),
      };
      return {
        all:
          layer.wiring === "mixing" && sceneCall(subject, "trace", { ...narrowing, ...objective }),
        one: sceneCall(subject, "explain/gradient", fields),
      };
    },
    (subject, { all, one }) => {
      if (!one) return null;
      const { layer } = subject;
      const place = placeOf(subject);
      const other = place.parameter === "bias" ? "weight" : "bias";
      const swap = button(`Open its ${other} instead`, () => {
        parameter = other;
        part.refresh();
      });
      return [
        all &&
          (hasFilters(layer)
            ? filterGradient(subject, row(all.layers[0].parameter_gradients.weight, 0))
            : outerProduct(subject, all.layers, all.input)),
        section(
          `One ${place.parameter}`,
          formula(
            `∂loss / ∂${showPlace({ layer: place.parameter, unit: place.unit })} = `,
            h("b", {}, show(one.value)),
          ),
          hasFilters(layer) &&
            note(
              `It is used at all ${sizeOf(layer.output_shape.slice(1))} stops. Choosing another weight slides δ over the input.`,
            ),
          place.parameter === "weight" && deltaOverInput(subject, one),
          termsTable(one, ["gradient", "input"]),
          check.show(one.check, `Check this ${place.parameter} numerically`),
          layer.parameter_shapes.bias && h("div", { class: "controls" }, swap),
        ),
      ];
    },
  );
  return part;
}
