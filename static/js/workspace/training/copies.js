/** Make models of one's own: a copy to train, a branch from an earlier step, or a fresh start. */

import { ask } from "../../lib/api.js";
import { createOwned, ownerKey } from "../../lib/owner.js";
import { fetchSamples } from "../gallery/starts.js";
import { openModel } from "../opening.js";
import { store } from "../state.js";
import { compareWith, run } from "./run.js";

/** @import { Model } from "../../lib/types.js" */

/** @typedef {{id: string, name: string, step: number, changed: string, bytes: number}} Listed */

/** @returns {Promise<{models: Listed[], datasets: any[], shares: {id: string, name: string, changed: string}[]}>} */
export async function myWork() {
  return ownerKey()
    ? ask({ path: "/me", token: ownerKey() })
    : { models: [], datasets: [], shares: [] };
}

/**
 * Create a model and open it, keeping the input if the new model reads the same kind.
 * @param {object} body For POST /models.
 * @returns {Promise<Model>}
 */
export async function createAndOpen(body) {
  const model = await createOwned("/models", body);
  await fetchSamples(model);
  const { source, selection, target, model: before } = store.state;
  /** @param {Model} each */
  const reads = (each) => String([each.dataset, each.preparation.kind, each.input_shape]);
  const suits = reads(model) === reads(before);
  openModel(model, suits ? { source, selection, target } : {});
  return model;
}

/**
 * @param {string} name
 * @param {string} note
 */
const annotated = (name, note) => `${name.replace(/ \([^()]*\)$/, "").slice(0, 160)} (${note})`;

/** The open model if its next step may be taken; or else a copy of it, as it is on the screen. */
export async function modelToTrain() {
  const { model, step } = store.state;
  const isEarlier = step !== null && step < model.step;
  const isMine = !model.built_in && (await myWork()).models.some(({ id }) => id === model.id);
  if (isMine && !isEarlier) return model;
  const { settings, remark } = run.state;
  const name = annotated(model.name, isEarlier ? `from step ${step}` : "my copy");
  const copy = await createAndOpen({ from: model.id, step, name, settings });
  run.set({ remark });
  if (isEarlier) await compareWith(model);
  return copy;
}

export async function startFromScratch() {
  const { model } = store.state;
  const { settings, start } = run.state;
  const name = annotated(model.name, `from scratch, seed ${start.seed}`);
  await createAndOpen({ from: model.id, reset: true, name, settings, ...start });
  if (model.step > 0) await compareWith(model);
}
