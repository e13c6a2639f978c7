/** The pieces that explanations are made of. */

import { iconButton } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { count, show, showPlace } from "../../lib/format.js";
import { note, table } from "../../lib/prose.js";
import { sizeOf, unravel } from "../../lib/tensor.js";
import { layerNamed } from "../layers.js";
import { select, store } from "../state.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { Explanation, Place } from "../../lib/types.js" */
/** @import { Subject } from "./live.js" */

/**
 * Go to a unit, given by its flat index.
 * @param {string} layer
 * @param {number} flat
 */
export function jumpTo(layer, flat) {
  if (flat >= 0)
    select({ layer, unit: unravel(flat, layerNamed(store.state.model, layer).output_shape) });
}

/**
 * @param {Place} place
 * @param {string} [text]
 */
export function unitLink(place, text = showPlace(place)) {
  const attributes = {
    type: "button",
    class: "link number",
    "data-key": text,
    onclick: () => select(place),
  };
  return h("button", attributes, text);
}

/**
 * Lines that add up to the last one.
 * @param {...([label: string, value: number] | false)} lines
 */
export const ledger = (...lines) =>
  table(
    [],
    lines.flatMap((line) => (line ? [[line[0], show(line[1])]] : [])),
    { total: true },
  );

/**
 * A sum's largest terms, what remains, and the total.
 * @param {Explanation} explanation
 * @param {[value: string, factor: string]} names
 * @param {string} [offsetName]
 */
export function termsTable({ terms, remainder, offset, total }, names, offsetName = "bias") {
  /** @type {(label: string, value: number) => Children[]} */
  const line = (label, value) => [label, "", "", show(value)];
  /** @type {Children[][]} */
  const rows = terms.map(({ layer, unit, value, factor, product }) => [
    unit ? unitLink({ layer, unit }) : "padding",
    show(value, 3),
    factor === null ? "" : `× ${show(factor, 3)}`,
    show(product),
  ]);
  if (remainder.count) rows.push(line(`${count(remainder.count)} smaller`, remainder.sum));
  if (offset !== null) rows.push(line(offsetName, offset));
  return table(["from", ...names, "product"], [...rows, line("total", total)], { total: true });
}

/**
 * A mask, for one map, of the cells that some units occupy.
 * @param {ArrayLike<number>} units
 * @param {number[]} size
 */
export function maskOf(units, size) {
  const mask = new Uint8Array(sizeOf(size));
  for (const unit of Array.from(units)) if (unit >= 0) mask[unit % mask.length] = 1;
  return mask;
}

/**
 * Which of a filter's input channels to open.
 * @param {Subject} subject
 * @param {number} [otherwise]
 */
export function openedChannel({ selection, inputChannel, layer }, otherwise = 0) {
  const isValid = inputChannel !== null && inputChannel < layer.parameter_shapes.weight[1];
  return selection.weight?.[1] ?? (isValid ? inputChannel : otherwise);
}

/**
 * @param {Subject} subject
 * @param {number} inputChannel
 */
export function openChannel({ selection: { layer, unit } }, inputChannel) {
  store.set({ inputChannel, selection: { layer, unit } });
}

/** More tiles than this would fill the inspector many times over. */
export const MOST_TILES = 32;

/**
 * Buttons that open the previous or next run of a filter's input channels, where it has many.
 * @param {Subject} subject
 * @param {number} channel
 */
export function channelPager(subject, channel) {
  const depth = subject.layer.parameter_shapes.weight[1];
  if (depth <= MOST_TILES) return null;
  const first = channel - (channel % MOST_TILES);
  const last = Math.min(first + MOST_TILES, depth) - 1;
  return h(
    "div",
    { class: "row spread controls" },
    iconButton("back", "Earlier input channels", () => openChannel(subject, (first || depth) - 1)),
    note(`input channels ${first}–${last} of ${count(depth)}`),
    iconButton("next", "Later input channels", () => openChannel(subject, (last + 1) % depth)),
  );
}
