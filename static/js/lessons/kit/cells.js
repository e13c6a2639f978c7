/** Arrays of up to four axes with every number written out, and marks on chosen cells. */

import { figure, mapsFigure } from "../../figures/figure.js";
import { cellColours } from "../../figures/palettes.js";
import { h } from "../../lib/dom.js";
import { brief, show } from "../../lib/format.js";
import { largestMagnitude, range, row, sizeOf, unravel } from "../../lib/tensor.js";

/** @import { Palette } from "../../figures/palettes.js" */
/** @import { Children } from "../../lib/dom.js" */
/** @import { Tensor } from "../../lib/types.js" */

/**
 * @typedef {Record<string, Iterable<number>>} Marks The cells that get each class of lessons-cells.css.
 * @typedef {object} Look
 * @property {Palette} [palette]
 * @property {boolean} [downwards] Stack the slices of a third axis instead of lining them up.
 * @property {(slice: number) => string} [nameSlice]
 */

const MOST_WRITTEN = 600;
/** Numbers read best on colours that stop short of the scale's darkest end. */
const HEADROOM = 3;

/**
 * @param {Palette} palette
 * @param {ArrayLike<number>} data
 */
export function tinter(palette, data) {
  const limit = HEADROOM * largestMagnitude(data);
  return (/** @type {number} */ value) => cellColours(palette, value, limit);
}

/**
 * Three decimals where they fit: enough to check a calculation by hand.
 * @param {number} value
 */
export function inCell(value) {
  const size = Math.abs(value);
  if (value === -Infinity) return "−∞";
  if (size < 5e-4 || size >= 1000) return brief(value);
  return show(size < 10 ? Number(value.toFixed(3)) : value);
}

/**
 * Terms that cancel leave a trace of float32 rounding, where a pencil would get 0.
 * @param {Tensor} tensor
 * @returns {Tensor}
 */
export function withoutDust({ shape, data }) {
  const dust = 1e-7 * largestMagnitude(data);
  return { shape, data: Array.from(data, (value) => (Math.abs(value) < dust ? 0 : value)) };
}

/**
 * Lay cells out as matrices. Of four axes, the first runs across and the second down.
 * @param {number[]} shape
 * @param {HTMLElement[]} cells In reading order.
 * @param {Look} look
 */
export function arrange(shape, cells, { downwards = false, nameSlice }) {
  const each = sizeOf(shape.slice(-2));
  const slices = range(cells.length / each).map((slice) => {
    const style = { gridTemplateColumns: `repeat(${shape.at(-1)}, auto)` };
    const grid = h(
      "div",
      { class: "matrix", style },
      cells.slice(slice * each, (slice + 1) * each),
    );
    return h("div", { class: "slice" }, nameSlice && h("small", {}, nameSlice(slice)), grid);
  });
  const down = shape.length > 3 ? shape[1] : downwards ? slices.length : 1;
  const style = { gridTemplateRows: `repeat(${down}, auto)` };
  return h("div", { class: down > 1 ? "slices stacked" : "slices", style }, slices);
}

/**
 * @param {HTMLElement[]} cells
 * @param {Marks} marks
 */
export function applyMarks(cells, marks) {
  for (const [name, chosen] of Object.entries(marks)) {
    const marked = new Set(chosen);
    for (const [i, cell] of cells.entries()) cell.classList.toggle(name, marked.has(i));
  }
}

/**
 * @param {string} caption
 * @param {Tensor} tensor
 * @param {Look & {marks?: Marks, pick?: (cell: number) => void}} [options]
 */
export function numbers(caption, tensor, { marks = {}, pick, ...look } = {}) {
  const { shape, data } = withoutDust(tensor);
  const { palette = "values" } = look;
  if (data.length > MOST_WRITTEN)
    return mapsFigure(caption, { shape: [1, ...shape], data }, { side: 240, palette, pick });
  const tint = tinter(palette, data);
  const cells = Array.from(data, (value, cell) => {
    const title = `[${unravel(cell, shape).join(", ")}] = ${show(tensor.data[cell], 7)}`;
    const attributes = { class: "cell", style: tint(value), title };
    if (!pick) return h("span", attributes, inCell(value));
    const press = { type: "button", "data-key": `${caption} ${cell}`, onclick: () => pick(cell) };
    return h("button", { ...attributes, ...press }, inCell(value));
  });
  applyMarks(cells, marks);
  const made = figure(caption, arrange(shape, cells, look));
  // A wide matrix scrolls on a phone, and the keyboard must be able to reach it.
  if (!pick && shape[shape.length - 1] > 8) made.lastElementChild?.setAttribute("tabindex", "0");
  made.classList.toggle(
    "wide",
    cells.some((cell) => cell.textContent.length > 4),
  );
  return made;
}

/**
 * `tensor[i, j, ...]` as a plain list.
 * @param {Tensor} tensor
 * @param {...number} index
 */
export const listAt = (tensor, ...index) => Array.from(index.reduce(row, tensor).data);

/** @param {string} symbol */
export const sign = (symbol) => h("span", { class: "sign" }, symbol);

/**
 * What each mark means.
 * @param {Record<string, Children>} meanings By class.
 */
export const markKey = (meanings) =>
  h(
    "ul",
    { class: "key" },
    Object.entries(meanings).map(
      ([name, words]) => words && h("li", {}, h("span", { class: `cell ${name}` }), words),
    ),
  );
