/** A convolution, opened twice: its map into partial maps, and one cell into products. */

import { equation, mapsFigure } from "../../figures/figure.js";
import { numberGrid } from "../../figures/number-grid.js";
import { h } from "../../lib/dom.js";
import { counted, show } from "../../lib/format.js";
import { note, section } from "../../lib/prose.js";
import {
  argmax,
  largestMagnitude,
  range,
  ravel,
  reshaped,
  row,
  rows,
  sizeOf,
  sum,
} from "../../lib/tensor.js";
import { valueColours } from "../layers.js";
import {
  channelPager,
  jumpTo,
  ledger,
  MOST_TILES,
  maskOf,
  openChannel,
  openedChannel,
} from "./pieces.js";

/** @import { Explanation, Tensor } from "../../lib/types.js" */
/** @import { Subject } from "./live.js" */

/** @typedef {{input_channels: number[], inputs: Tensor, filters: Tensor, partial_maps: Tensor, output: Tensor, bias: number | null}} OpenedMap */

/**
 * @param {Subject} subject
 * @param {Explanation} explanation
 * @param {OpenedMap} map
 */
export function convolution(subject, explanation, map) {
  const { products } = explanation.groups[0];
  const shares = range(products.shape[0]).map((channel) => sum(row(products, channel).data));
  // The map holds one run of the input channels, so the default is the strongest among those.
  const channel = openedChannel(subject, argmax(shares.slice(0, MOST_TILES).map(Math.abs)));
  return [
    oneMap(subject, explanation, map, channel),
    oneCell(subject, explanation, shares, channel, map.input_channels[channel % MOST_TILES]),
  ];
}

/**
 * @param {Subject} subject
 * @param {Explanation} explanation
 * @param {OpenedMap} map
 * @param {number} opened
 */
function oneMap(subject, { groups: [{ layer: source, units }] }, map, opened) {
  const channel = opened % MOST_TILES;
  const { model, layer, selection, sliding } = subject;
  const { inputs, filters, partial_maps, output, bias } = map;
  const [depth, cells] = [units.shape[0], sizeOf(output.shape)];
  const chosen = ravel(selection.unit.slice(1), output.shape);
  const here = {
    chosen,
    lit: sliding ? range(cells).map((cell) => Number(cell <= chosen)) : undefined,
    pick: (/** @type {number} */ cell) => jumpTo(layer.name, selection.unit[0] * cells + cell),
  };
  const inputChannel = map.input_channels[channel];
  const slide = equation(
    mapsFigure(
      depth > 1 ? `${source}[${inputChannel}]` : source,
      rows(inputs, channel, channel + 1),
      {
        side: 112,
        ...valueColours(model, source),
        field: maskOf(row(units, opened).data, inputs.shape.slice(1)),
        pick: (cell) => jumpTo(source, inputChannel * sizeOf(inputs.shape.slice(1)) + cell),
      },
    ),
    layer.flip ? "∗" : "⋆",
    mapsFigure("filter", rows(filters, channel, channel + 1), { side: 50 }),
    depth > 1 ? "=" : "→",
    depth > 1
      ? mapsFigure("partial map", rows(partial_maps, channel, channel + 1), { side: 112, ...here })
      : mapsFigure(bias === null ? "map" : "map, with bias", reshaped(output), {
          side: 112,
          ...here,
        }),
  );
  if (depth === 1) return section("The filter slides over the input", slide);

  /** @type {(caption: string, tensor: Tensor) => HTMLElement} */
  const strip = (caption, tensor) =>
    mapsFigure(caption, tensor, {
      side: 26,
      pitch: 29,
      across: 8,
      chosenTile: channel,
      pick: (cell) =>
        openChannel(subject, opened - channel + Math.floor(cell / sizeOf(tensor.shape.slice(1)))),
      byTile: true,
    });
  const strips = h(
    "div",
    { class: "stack tight" },
    strip("filters", filters),
    strip("partial maps", partial_maps),
  );
  return section(
    "A partial map for each input channel",
    slide,
    channelPager(subject, opened),
    equation(strips, "→", mapsFigure("their sum", reshaped(output), { side: 72, ...here })),
    note(
      `The map is its ${depth} partial maps`,
      bias !== null && ` plus the bias, ${show(bias, 3)}`,
      ". Choose one to open it.",
    ),
  );
}

/**
 * @param {Subject} subject
 * @param {Explanation} explanation
 * @param {number[]} shares What each input channel adds to the cell.
 * @param {number} channel
 * @param {number} inputChannel
 */
function oneCell(
  { layer, model },
  { groups: [group], offset, total },
  shares,
  channel,
  inputChannel,
) {
  const [units, values, factors, products] = [
    group.units,
    group.values,
    group.factors,
    group.products,
  ].map((tensor) => row(tensor, channel));
  const others = shares.length - 1;
  const patch = numberGrid("patch", values, {
    ...valueColours(model, group.layer),
    pick: (cell) => jumpTo(group.layer, units.data[cell]),
    isPadding: (cell) => units.data[cell] < 0,
  });
  const weights = numberGrid(layer.flip ? "weights, flipped" : "weights", factors, {
    limit: largestMagnitude(group.factors.data),
  });
  return section(
    others ? `This cell, from channel ${inputChannel}` : "This cell",
    equation(patch, "×", weights),
    equation(
      numberGrid("products", products),
      ledger(
        [counted(products.data.length, "product"), shares[channel]],
        others > 0 && [counted(others, "other channel"), sum(shares) - shares[channel]],
        offset !== null && ["bias", offset],
        ["total", total],
      ),
    ),
  );
}
