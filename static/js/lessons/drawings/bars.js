/** Signals as rows of bars, on a shared axis. */

import { svg } from "../../lib/dom.js";
import { largestMagnitude } from "../../lib/tensor.js";
import { inCell } from "../kit/cells.js";

/**
 * One bar, up or down from y = 0.
 * @param {number} x Its middle.
 * @param {number} width
 * @param {number} height Negative for a bar that hangs down.
 */
export const bar = (x, width, height) =>
  svg("rect", {
    class: height < 0 ? "negative" : "positive",
    x: x - width / 2,
    y: Math.min(0, -height),
    width,
    height: Math.abs(height),
    rx: Math.min(2, width / 4),
  });

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {number[]} values
 * @property {number} start The column of its first value.
 * @property {(index: number) => boolean} [isQuiet]
 * @property {(index: number) => void} [pick]
 * @property {number} [limit] The value of a full-height bar.
 */

const [HEADING, BARS, NUMBERS] = [20, 40, 22];
const ROW = HEADING + BARS + NUMBERS;

/**
 * @param {string} label
 * @param {Row[]} rows
 * @param {object} layout
 * @param {number} layout.columns
 * @param {number} [layout.firstIndex] What to call the first column. Without it, none are named.
 * @param {[start: number, count: number, row: number, rows: number][]} [layout.windows]
 */
export function barRows(label, rows, { columns, firstIndex, windows = [] }) {
  const pitch = innerWidth < 620 ? 38 : 60;
  const [width, height] = [
    columns * pitch,
    rows.length * ROW + (firstIndex === undefined ? 0 : 20),
  ];
  /** @param {number} column */
  const middle = (column) => (column + 0.5) * pitch;

  /** @type {(row: Row, place: number) => SVGElement} */
  function drawRow({ name, values, start, isQuiet, pick, limit }, place) {
    const isSigned = values.some((value) => value < 0);
    const reach = isSigned ? BARS / 2 : BARS;
    const scale = reach / ((limit ?? largestMagnitude(values)) || 1);
    const cells = values.map((value, i) =>
      svg(
        "g",
        {
          class: `${isQuiet?.(i) ? "quiet-part" : ""} ${pick ? "pickable" : ""}`,
          onclick: pick && (() => pick(i)),
        },
        bar(middle(start + i), pitch * 0.45, value * scale),
        svg("text", { x: middle(start + i), y: BARS - reach + 16 }, inCell(value)),
      ),
    );
    return svg(
      "g",
      { transform: `translate(0 ${place * ROW + HEADING + reach})` },
      svg("text", { class: "label start", y: -reach - 6 }, name),
      svg("path", { class: "axis", d: `M0 0H${width}` }),
      cells,
    );
  }

  const said = rows.map(({ name, values }) => `${name}: ${values.map(inCell).join(", ")}`);
  const description = { role: "img", "aria-label": [label, ...said].join(". ") };
  return svg(
    "svg",
    { class: "drawing", viewBox: `0 0 ${width} ${height}`, width, ...description },
    windows.map(([start, count, row, tall]) => {
      const box = { x: start * pitch, width: count * pitch, y: row * ROW + HEADING - 3 };
      return svg("rect", { class: "window", ...box, height: tall * ROW - HEADING + 3, rx: 6 });
    }),
    rows.map(drawRow),
    firstIndex !== undefined &&
      Array.from({ length: columns }, (_, i) =>
        svg("text", { class: "label", x: middle(i), y: height - 3 }, inCell(firstIndex + i)),
      ),
  );
}
