/** A small array with every number written out, each on its colour. */

import { h } from "../lib/dom.js";
import { brief, show } from "../lib/format.js";
import { roving } from "../lib/roving.js";
import { largestMagnitude } from "../lib/tensor.js";
import { figure, mapsFigure } from "./figure.js";
import { cellColours } from "./palettes.js";

/** @import { Tensor } from "../lib/types.js" */
/** @import { Palette } from "./palettes.js" */

const MOST_COLUMNS = 12;
const MOST_CELLS = 150;

/**
 * Too many numbers to write are shown as a map instead.
 * @param {string} caption
 * @param {Tensor} tensor
 * @param {object} [options]
 * @param {Palette} [options.palette]
 * @param {number} [options.limit]
 * @param {number} [options.chosen]
 * @param {(cell: number) => void} [options.pick]
 * @param {(cell: number) => boolean} [options.isPadding]
 */
export function numberGrid(caption, { shape, data }, options = {}) {
  const { palette = "values", limit = largestMagnitude(data), chosen, pick, isPadding } = options;
  const columns = shape.at(-1) ?? 1;
  if (columns > MOST_COLUMNS || data.length > MOST_CELLS) {
    return mapsFigure(
      caption,
      { shape: [1, ...shape], data },
      { side: 150, palette, limit, chosen, pick },
    );
  }
  const cells = Array.from(data, (value, cell) => {
    const padding = isPadding?.(cell);
    const attributes = {
      class: `cell${cell === chosen ? " chosen" : ""}${padding ? " padding" : ""}`,
      style: padding ? {} : cellColours(palette, value, limit),
      title: padding ? "padding" : show(value, 7),
    };
    if (!pick || padding) return h("span", attributes, brief(value));
    const pressable = {
      type: "button",
      "data-key": `${caption} ${cell}`,
      onclick: () => pick(cell),
    };
    return h("button", { ...attributes, ...pressable }, brief(value));
  });
  const style = { gridTemplateColumns: `repeat(${columns}, var(--cell))` };
  return figure(
    caption,
    roving(h("div", { class: `numbers${columns <= 3 ? " roomy" : ""}`, style }, cells), columns),
  );
}
