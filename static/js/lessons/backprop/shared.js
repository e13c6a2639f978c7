/** What the figures of the backward pass have in common. */

import { store } from "../kit/state.js";
import * as tiny from "../tiny-network.js";

/** @import { State } from "../kit/state.js" */

export const GRADIENTS = /** @type {const} */ ({ palette: "gradients" });

/** @param {State} state */
export const backwards = (state) => tiny.run(state, [1], { loss: state.loss, rate: 0 });

/** @param {string} key */
export const selecting = (key) => ({
  marks: { lit: [store.state[key]] },
  pick: (/** @type {number} */ cell) => store.set({ [key]: cell }),
});
