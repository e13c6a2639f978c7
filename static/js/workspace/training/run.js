/** What the training controls share: the settings, and the curves of the open model. */

import { ask } from "../../lib/api.js";
import { Store } from "../../lib/store.js";
import { report } from "../notices.js";
import { store } from "../state.js";

/** @import { Settings } from "../../lib/types.js" */

/**
 * @typedef {object} Point
 * @property {number} step
 * @property {number} loss
 * @property {number} accuracy
 * @property {Record<string, {weight: number, gradient: number, update: number}>} [layers]
 * @property {Record<string, number>} [dead]
 *
 * @typedef {{training: Point[], held_out: Point[], stored_steps: number[]}} History
 *
 * @typedef {object} Run
 * @property {Settings} settings
 * @property {number} pace Steps a second, or 0 for as many as possible.
 * @property {{seed: number, initialisation: string}} start For the next start from scratch.
 * @property {History} history
 * @property {{id: string, name: string, history: History} | null} other A run to compare with.
 * @property {string} remark What the open experiment shows.
 * @property {string} problem Why training stopped.
 * @property {string} tab
 */

/** @type {History} */
const NO_HISTORY = { training: [], held_out: [], stored_steps: [0] };

export const run = new Store(
  /** @type {Run} */ ({
    pace: 0,
    start: { seed: 0, initialisation: "he" },
    history: NO_HISTORY,
    other: null,
    remark: "",
    problem: "",
    tab: "curves",
  }),
);

/**
 * @param {string} id
 * @returns {Promise<History>}
 */
const fetchHistory = (id) => ask({ path: `/models/${id}/history` });

export async function reloadHistory() {
  const { id, step } = store.state.model;
  const history = step ? await fetchHistory(id) : NO_HISTORY;
  if (id === store.state.model.id) run.set({ history });
}

/** @param {{id: string, name: string} | null} model */
export async function compareWith(model) {
  run.set({
    other: model && { id: model.id, name: model.name, history: await fetchHistory(model.id) },
  });
}

/** @param {string} tab */
export function showTraining(tab) {
  run.set({ tab });
  store.set({ side: "training" });
}

export function followOpenModel() {
  let opened = "";
  store.watch(["model"], ({ model }) => {
    if (model.id === opened) return;
    opened = model.id;
    const { seed = 0, initialisation = "he" } = model.origin ?? {};
    run.set({
      settings: model.settings,
      start: { seed, initialisation },
      history: NO_HISTORY,
      other: null,
      remark: "",
      problem: "",
    });
    reloadHistory().catch(report);
  });
}
