/** What a model without a data set opens with: a set of samples, or a game under way. */

import { ask } from "../../lib/api.js";

/** @import { Model } from "../../lib/types.js" */
/** @import { Source } from "../state.js" */

/** @typedef {{origin: string, samples: {name: string, source: Source}[]}} SampleSet */

/** @type {Record<string, string>} For a model whose card names no set. */
const SETS_BY_KIND = { photo: "photos", sound: "spoken-digits", text: "sentences" };
/** Three moves in, so that all four frames show something. */
const FIRST_GAME = { opening: 260, actions: [1, 1, 1] };

/** @type {Map<string | null, SampleSet>} */
const fetched = new Map();

/** @param {Model} model */
function setNameOf(model) {
  const { kind } = model.preparation;
  if (kind === "game") return kind;
  return model.about ? model.about.samples : (SETS_BY_KIND[kind] ?? null);
}

/**
 * @param {{opening: number, actions: number[]}} play
 * @returns {Promise<Source>}
 */
export async function gameAfter({ opening, actions }) {
  const { input, reward, over } = await ask({ path: "/games/catch", body: { opening, actions } });
  return { input, game: { opening, actions, reward, over } };
}

/** @param {Model} model */
export async function fetchSamples(model) {
  const name = setNameOf(model);
  if (name && !fetched.has(name)) {
    const set =
      name === "game"
        ? { origin: "", samples: [{ name, source: await gameAfter(FIRST_GAME) }] }
        : await ask({ path: `/samples/${name}` });
    fetched.set(name, set);
  }
  return samplesOf(model);
}

/**
 * Those that have been fetched.
 * @param {Model} model
 */
export const samplesOf = (model) => fetched.get(setNameOf(model));
