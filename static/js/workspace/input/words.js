/** The words behind a text model's numbers. */

import { INPUT } from "../layers.js";

/** @import { Layer } from "../../lib/types.js" */
/** @import { State } from "../state.js" */

export const UNKNOWN_WORD = 1;

/**
 * @param {State} state
 * @param {ArrayLike<number>} numbers
 */
export function wordsFor({ model }, numbers) {
  const { vocabulary = [] } = model.preparation;
  return Array.from(numbers, Math.round)
    .filter((number) => number >= UNKNOWN_WORD)
    .map((number) => vocabulary[number - UNKNOWN_WORD - 1] ?? "(unknown)");
}

/**
 * A data set keeps only numbers, so the words of its examples come from the vocabulary.
 * @param {State} state
 */
export function currentWords(state) {
  const trace = state.trace;
  return trace?.words ?? wordsFor(state, trace?.activations[INPUT].data ?? []);
}

/**
 * The words in the field of the units at one position.
 * @param {State} state
 * @param {Layer} layer
 * @param {number} position
 */
export function wordsUnder(state, { receptive_field: field }, position) {
  if (!field) return "";
  const start = field.start[0] + position * field.jump[0];
  return currentWords(state)
    .slice(Math.max(0, start), Math.max(0, start + field.size[0]))
    .join(" ");
}
