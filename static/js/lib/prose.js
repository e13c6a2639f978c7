/** Headings, notes and tables. */

import { h } from "./dom.js";

/** @import { Children } from "./dom.js" */

/**
 * @param {string} heading
 * @param {...Children} content
 */
export const section = (heading, ...content) =>
  h("section", { class: "stack" }, h("h3", {}, heading), ...content);

/** @param {...Children} text */
export const note = (...text) => h("p", { class: "note" }, ...text);

/** @param {...Children} text */
export const formula = (...text) => h("p", { class: "formula number" }, ...text);

/** @param {...Children} text */
export const warning = (...text) => h("p", { class: "problem" }, ...text);

/**
 * @param {Children[]} headings
 * @param {Children[][]} rows
 * @param {{chosen?: number, total?: boolean}} [options] With `total`, the last row is ruled off.
 */
export function table(headings, rows, { chosen, total } = {}) {
  return h(
    "table",
    { class: total ? "totalled" : "" },
    headings.length > 0 &&
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((text) => h("th", { scope: "col" }, text)),
        ),
      ),
    h(
      "tbody",
      {},
      rows.map((cells, i) =>
        h(
          "tr",
          { class: i === chosen && "current" },
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
}
