/** A small line chart. */

import { svg } from "../lib/dom.js";
import { show } from "../lib/format.js";

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{points: Point[], style: string}} Line `style` is a class in figures.css. */
/** @typedef {{range: [number, number], ticks?: number[], log?: boolean, format?: (value: number) => string}} Axis */

const MARGIN = { left: 38, right: 12, top: 8, bottom: 18 };

/**
 * Round numbers within an axis's range.
 * @param {Axis} axis
 * @param {number} about How many.
 */
function roundTicks({ range: [low, high], log }, about) {
  const [from, to] = log ? [Math.log10(low), Math.log10(high)] : [low, high];
  const rough = (to - from) / about || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5, 10].find((factor) => factor * power >= rough) ?? 10);
  const step = log ? Math.ceil(round) : round;
  const ticks = [];
  for (let i = Math.ceil(from / step - 1e-9); i * step <= to + step * 1e-9; i++)
    ticks.push(i * step + 0); // −0 + 0 is 0
  return log ? ticks.map((exponent) => 10 ** exponent) : ticks;
}

/**
 * @param {Axis} axis
 * @param {number} start
 * @param {number} end
 * @returns {(value: number) => number}
 */
function scale({ range, log }, start, end) {
  /** @param {number} value */
  const straight = (value) => (log ? Math.log(Math.max(value, range[0])) : value);
  const [low, high] = range.map(straight);
  return (value) =>
    start + (end - start) * Math.max(0, Math.min(1, (straight(value) - low) / (high - low || 1)));
}

/**
 * @param {string} label
 * @param {{width: number, height: number, x: Axis, y: Axis, lines: Line[], dots?: Point[]}} chart
 */
export function plot(label, { width, height, x, y, lines, dots = [] }) {
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const [top, bottom] = [MARGIN.top, height - MARGIN.bottom];
  const [toX, toY] = [scale(x, left, right), scale(y, bottom, top)];
  /** @param {Point} point */
  const at = (point) => `${toX(point[0]).toFixed(1)} ${toY(point[1]).toFixed(1)}`;
  /** @type {(axis: Axis, value: number, place: object) => SVGElement} */
  const tick = (axis, value, place) => svg("text", place, axis.format?.(value) ?? show(value, 4));
  const rulings = y.ticks ?? roundTicks(y, height / 40);
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": label },
    svg("path", { class: "ruling", d: rulings.map((v) => `M${left} ${toY(v)}H${right}`).join("") }),
    rulings.map((v) => tick(y, v, { x: left - 5, y: toY(v) + 3.5, "text-anchor": "end" })),
    (x.ticks ?? roundTicks(x, width / 70)).map((v) =>
      tick(x, v, { x: toX(v), y: height - 3, "text-anchor": "middle" }),
    ),
    lines.map(
      ({ points, style }) =>
        points.length > 0 &&
        svg("path", { class: `line ${style}`, d: `M${at(points[0])}L${points.map(at).join("L")}` }),
    ),
    dots.map((point) =>
      svg("path", { class: "dot", d: `M${at(point)}m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0` }),
    ),
  );
}
