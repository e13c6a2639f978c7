/** Numbers as people read them. */

/** @param {string} text */
const typeset = (text) => text.replace("e+", "e").replaceAll("-", "−");

/**
 * @param {number} value
 * @param {number} [digits] Significant digits.
 */
export function show(value, digits = 4) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-3 || size >= 1e6) return typeset(value.toExponential(digits - 1));
  return typeset(
    String(Number(size >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits))),
  );
}

/**
 * Short enough for a cell of a grid.
 * @param {number} value
 */
export function brief(value) {
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e5) return typeset(String(value + 0));
  if (size < 0.005 || size >= 1e4) return typeset(value.toExponential(0));
  return typeset(value.toFixed(size < 10 ? 2 : size < 100 ? 1 : 0));
}

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * A softmax is never certain, whatever the rounding.
 * @param {number} share
 */
export const probability = (share) =>
  share > 0.999 ? ">99.9%" : share < 0.001 ? "<0.1%" : percent(share);

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/**
 * @param {number} value
 * @param {string} noun
 */
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number[]} shape */
export const showShape = (shape) => shape.join("×");

/** @param {{layer: string, unit: number[]}} place */
export const showPlace = ({ layer, unit }) => `${layer}[${unit.join(", ")}]`;
