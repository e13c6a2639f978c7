/** Nested lists, as a lesson's state and the API's requests hold them. */

/** @import { Tensor } from "../../lib/types.js" */

/**
 * The shape, judged by the first item along each axis.
 * @param {any} lists
 * @returns {number[]}
 */
export const shapeOf = (lists) =>
  Array.isArray(lists) ? [lists.length, ...shapeOf(lists[0])] : [];

/**
 * @param {any} lists
 * @returns {Tensor}
 */
export const tensorOf = (lists) => ({ shape: shapeOf(lists), data: lists.flat(Infinity) });

/**
 * Are these finite numbers, in rows of equal length?
 * @param {any} lists
 * @param {number[]} [shape]
 * @returns {boolean}
 */
export function isRegular(lists, shape = shapeOf(lists)) {
  if (shape.length === 0) return Number.isFinite(lists);
  const fits = Array.isArray(lists) && lists.length === shape[0];
  return fits && lists.every((item) => isRegular(item, shape.slice(1)));
}

/**
 * The nearest index that exists. A selection may outlive the array that it was made in.
 * @param {number} index
 * @param {number} count
 */
export const within = (index, count) => Math.max(0, Math.min(count - 1, Math.floor(index)));
