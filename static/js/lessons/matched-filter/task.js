/** The detection task that all three figures share. */

import { range } from "../../lib/tensor.js";
import { rangeField } from "../kit/fields.js";
import { experiment } from "../kit/stage.js";

/** @import { State } from "../kit/state.js" */

/** @param {(n: number) => number} shape */
const sampled = (shape) => ({ signal: range(32).map((n) => Number(shape(n).toFixed(1)) + 0) });
export const SIGNALS = {
  Chirp: sampled((n) => 1.5 * Math.sin((n * n) / 55)),
  Pulse: sampled((n) => 2 * Math.exp(-((n - 15) ** 2) / 20)),
  Sawtooth: sampled((n) => (n % 16) / 5 - 1.5),
};
export const HYPOTHESES = [
  { name: "noise only", style: "first" },
  { name: "signal and noise", style: "second" },
];

/** @param {State} state */
export const taskOf = ({ signal, noise, prior, seed }) => ({ signal, noise, prior, seed });

/** @param {State} state */
export const detect = (state) =>
  experiment("matched-filter", { ...taskOf(state), threshold: state.threshold });

export const noiseField = () => rangeField("noise", "Noise σ", { min: 0.5, max: 6, step: 0.1 });
