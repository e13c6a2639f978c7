/** Turn the workspace's state into API calls. Defaults are left out, so exported calls stay short. */

/** @import { Call } from "../lib/api.js" */
/** @import { Given, State } from "./state.js" */

/** @type {(keyof State)[]} What decides the weights. */
export const WEIGHT_KEYS = ["model", "step", "silence", "overwrite", "connection"];
/** @type {(keyof State)[]} What decides every activation. */
export const SCENE_KEYS = [...WEIGHT_KEYS, "source", "centre", "transform"];

/**
 * A call about the model as it stands, with no input.
 * @param {State} state
 * @param {string} route
 * @param {object} [fields]
 * @returns {Call}
 */
export function modelCall({ model, step, silence, overwrite }, route, fields = {}) {
  const body = {
    ...(step !== null && { step }),
    ...(silence.length > 0 && { silence }),
    ...(overwrite.length > 0 && { overwrite }),
    encoding: "float32",
    ...fields,
  };
  return { path: `/models/${model.id}/${route}`, body };
}

/**
 * The fields that give the API its input. Only one of them is ever set.
 * @param {Given} source
 * @returns {Given}
 */
export function givenIn({ sample, image, audio, text, input }) {
  const fields = Object.entries({ sample, image, audio, text, input });
  return Object.fromEntries(fields.filter(([, value]) => (value ?? null) !== null));
}

/**
 * A call about the current input.
 * @param {State} state
 * @param {string} route
 * @param {object} [fields]
 */
export function sceneCall(state, route, fields = {}) {
  const { source, centre, transform } = state;
  return modelCall(state, route, {
    ...fields,
    ...(!centre && { centre }),
    ...(Object.keys(transform).length > 0 && { transform }),
    ...givenIn(source),
  });
}

/**
 * A model without classes predicts none, so its first output stands in.
 * @param {State} state
 */
export const targetOf = ({ model, target }) =>
  target === null && model.classes ? {} : { target: target ?? 0 };

/** @param {State} state */
export const objectiveOf = (state) => ({ ...targetOf(state), loss: state.loss });
