/** A large network is never loaded whole: only the crops of the columns that are in view. */

import { ask } from "../../lib/api.js";
import { Store } from "../../lib/store.js";
import { newestWins } from "../../lib/tasks.js";
import { objectiveOf, SCENE_KEYS, sceneCall } from "../calls.js";
import { INPUT, isLarge, layerNamed } from "../layers.js";
import { report } from "../notices.js";
import { store } from "../state.js";
import { CHANNELS_A_PAGE, Crop, LONGEST_SIDE, pageOf } from "./crop.js";

/** @import { Tensors } from "../../lib/types.js" */
/** @import { Source, State } from "../state.js" */

/**
 * @typedef {object} Overview
 * @property {number} page
 * @property {string[]} inView Layers' names.
 * @property {{of: string, source: Source, exact: boolean, layers: Tensors} | null} crops
 */

/** @type {Store<Overview>} */
export const overview = new Store(/** @type {Overview} */ ({ page: 0, inView: [], crops: null }));

/** @param {State} state */
const subjectOf = ({ model, view }) => `${model.id} ${view} ${overview.state.page}`;

/**
 * The crops, unless they are of another model, view or page.
 * @param {State} state
 */
export function currentCrops(state) {
  const { crops } = overview.state;
  return crops?.of === subjectOf(state) ? crops : null;
}

/**
 * The fields that narrow a call to what is in view.
 * @param {State} state
 * @param {boolean} ofWeights
 */
export function narrowingToView({ model }, ofWeights) {
  const { inView, page } = overview.state;
  const layers = inView
    .map((name) => layerNamed(model, name))
    .filter((layer) => layer && layer.name !== INPUT && (!ofWeights || layer.parameter_count));
  const channels = layers.map((layer) => [
    layer.name,
    new Crop(model, layer, ofWeights, page).channels,
  ]);
  return {
    layers: layers.map(({ name }) => name),
    channels: Object.fromEntries(channels),
    max_side: LONGEST_SIDE,
  };
}

/** @param {State} state */
export function cropsCall(state) {
  const { view, moving } = state;
  const ofWeights = view.startsWith("parameter");
  return sceneCall(state, "trace", {
    include: [view],
    ...narrowingToView(state, ofWeights),
    ...(ofWeights && { max_inputs: CHANNELS_A_PAGE }),
    ...(view.endsWith("gradients") && objectiveOf(state)),
    ...(moving && { encoding: "int8" }),
    with_input: false,
  });
}

async function fetchCrops() {
  const asked = store.state;
  if (!isLarge(asked.model)) return;
  const [of, { view, source, moving }] = [subjectOf(asked), asked];
  const answer = await ask(cropsCall(asked));
  /** @type {any[]} */
  const entries = answer.layers;
  const layers = Object.fromEntries(
    entries.map((each) => [each.name, each.activation ?? each.gradient ?? each[view].weight]),
  );
  overview.set({ crops: { of, source, exact: !moving, layers } });
}

/** @param {State} state */
function turnToSelection({ model, selection, view }) {
  const layer = selection && layerNamed(model, selection.layer);
  if (!isLarge(model)) return overview.set({ page: 0 });
  if (!selection || !layer) return;
  const ofWeights = view.startsWith("parameter") && layer.parameter_count > 0;
  const { channels } = new Crop(model, layer, ofWeights, overview.state.page);
  if (!channels.includes(selection.unit[0]))
    overview.set({ page: pageOf(model, layer, ofWeights, selection.unit[0]) });
}

export function startOverview() {
  const refresh = newestWins(fetchCrops, report);
  store.watch(["selection", "view"], turnToSelection);
  store.watch([...SCENE_KEYS, "moving", "view", "target", "loss"], refresh);
  overview.watch(["page", "inView"], refresh);
}
