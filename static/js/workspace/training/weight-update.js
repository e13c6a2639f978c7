/** One weight's update, from each example's share of the gradient to the new value. */

import { mapsFigure } from "../../figures/figure.js";
import { show, showPlace } from "../../lib/format.js";
import { section, table } from "../../lib/prose.js";
import { ledger } from "../inspector/pieces.js";

/** @import { Settings } from "../../lib/types.js" */

/**
 * @typedef {object} Update
 * @property {number} before
 * @property {number} gradient
 * @property {number[]} shares
 * @property {number} decay
 * @property {Record<string, number>} memory_before
 * @property {Record<string, number>} memory_after
 * @property {number} change
 * @property {number} after
 */

/** @type {Record<string, string>} */
const MEMORIES = {
  velocity: "velocity v = 0.9 v + g",
  mean: "mean m = 0.9 m + 0.1 g",
  square: "square s = 0.999 s + 0.001 g²",
  count: "steps t",
};
/** @type {Record<string, string>} */
const DIRECTIONS = { sgd: "g", momentum: "v", adam: "(m / (1 − 0.9ᵗ)) / √(s / (1 − 0.999ᵗ))" };

/**
 * @param {{layer: string, index: number[]}} place
 * @param {Update} update
 * @param {Settings} settings
 * @param {number} example
 */
export function weightUpdate({ layer, index }, update, settings, example) {
  const { before, gradient, shares, decay, memory_before, memory_after, change, after } = update;
  const memory = Object.keys(memory_after).map((name) => [
    MEMORIES[name],
    show(memory_before[name]),
    show(memory_after[name]),
  ]);
  const rule = settings.frozen.includes(layer)
    ? "frozen"
    : `−${show(settings.learning_rate)} × ${DIRECTIONS[settings.optimizer]}`;
  return section(
    showPlace({ layer: `${layer}.weight`, unit: index }),
    mapsFigure(
      "each example’s share of its gradient",
      { shape: [shares.length], data: shares },
      { side: 19, across: 16, palette: "gradients", chosen: example },
    ),
    ledger(
      decay !== 0 && ["the shares add up to", gradient],
      decay !== 0 && ["weight decay", decay],
      ["gradient g", gradient + decay],
    ),
    memory.length > 0 && table(["the optimiser’s memory", "before", "after"], memory),
    table(
      [],
      [
        ["before", show(before, 7)],
        [rule, show(change, 7)],
        ["after", show(after, 7)],
      ],
      { total: true },
    ),
  );
}
