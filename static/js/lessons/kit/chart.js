/** The workspace's line chart, with a caption, a name for its x axis and a key. */

import { figure } from "../../figures/figure.js";
import { plot } from "../../figures/plot.js";
import { h, svg } from "../../lib/dom.js";

/** @import { Axis, Line, Point } from "../../figures/plot.js" */

/** @type {Axis} */
export const SHARES = { range: [0, 1], format: (share) => `${Math.round(100 * share)}%` };

/**
 * @param {ArrayLike<number>} xs
 * @param {ArrayLike<number>} ys
 * @returns {Point[]}
 */
export const zip = (xs, ys) => Array.from(xs, (x, i) => [x, ys[i]]);

/**
 * An upright line across the whole chart.
 * @param {number} x
 * @returns {Line}
 */
export const marker = (x) => ({ points: zip([x, x], [-Infinity, Infinity]), style: "marker" });

/**
 * @param {string} caption
 * @param {object} chart
 * @param {Axis & {name: string}} chart.x
 * @param {Axis} chart.y
 * @param {(Line & {name?: string})[]} chart.lines Styles are classes in lessons-figures.css.
 * @param {Point[]} [chart.dots]
 * @param {number} [chart.width]
 * @param {number} [chart.height]
 */
export function chart(caption, { width = 380, height = 190, ...content }) {
  const key = content.lines.map(({ name, style }) => {
    const line = svg("path", { class: `line ${style}`, d: "M1 5H21" });
    const sample = svg("svg", { class: "plot", width: 22, height: 10, "aria-hidden": true }, line);
    return name && h("li", {}, sample, name);
  });
  const made = figure(
    caption,
    plot(caption, { width, height, ...content }),
    h("small", {}, content.x.name),
    key.some(Boolean) && h("ul", { class: "key" }, key),
  );
  made.classList.add("chart");
  return made;
}

/**
 * One line of a `.bars` grid: a name, a bar and a number.
 * @param {string} name
 * @param {number} share How full the bar is.
 * @param {string} text
 */
export const meter = (name, share, text) => [
  h("span", {}, name),
  h("span", { class: "track" }, h("i", { style: { width: `${100 * share}%` } })),
  h("b", { class: "number" }, text),
];
