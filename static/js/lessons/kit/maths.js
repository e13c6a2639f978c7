/** The current numbers, written beside a typeset formula. */

import { fill, h } from "../../lib/dom.js";
import { show } from "../../lib/format.js";

/** @import { Children } from "../../lib/dom.js" */

const MOST_TERMS = 12;

/**
 * A number, in brackets if it is negative.
 * @param {number} value
 */
export const term = (value) => (value < 0 ? `(${show(value)})` : show(value));

/** @param {string[]} terms */
export const added = (terms) =>
  [...terms.slice(0, MOST_TERMS), ...(terms.length > MOST_TERMS ? ["…"] : [])].join(" + ") || "0";

/**
 * @param {number[]} left
 * @param {number[]} right
 */
export const products = (left, right) =>
  added(left.map((value, i) => `${term(value)}×${term(right[i])}`));

/**
 * @param {Children} above
 * @param {Children} below
 */
export const fraction = (above, below) =>
  h(
    "span",
    { class: "fraction" },
    h("span", {}, above),
    h("span", { class: "unseen" }, " over "),
    h("span", {}, below),
  );

/** @param {...Children} content */
export const floor = (...content) =>
  h("span", { class: "floor" }, h("span", { class: "unseen" }, "floor of "), ...content);

/**
 * Continue the template's `formula(..., live=name)` with its working and its result.
 * @param {string} name
 * @param {Children} working
 * @param {number | string} result
 */
export function evaluate(name, working, result) {
  const value = typeof result === "number" ? show(result) : result;
  const place = document.querySelector(`.maths:not([hidden]) [data-live="${name}"]`);
  if (place) fill(place, working && ["= ", working], " = ", h("b", {}, value));
}
