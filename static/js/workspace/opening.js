/** Open a model in the workspace. */

import { ask } from "../lib/api.js";
import { byId, contextOf, h } from "../lib/dom.js";
import { nested, sizeOf } from "../lib/tensor.js";
import { fetchSamples, samplesOf } from "./gallery/starts.js";
import { fits, layerNamed, pictureSetOf, takesPictures } from "./layers.js";
import { DEFAULTS, NO_WHAT_IFS, store } from "./state.js";

/** @import { Model } from "../lib/types.js" */
/** @import { Selection, Source, State } from "./state.js" */

/** The operator's own model, if the server was started with one. */
export const DEFAULT_MODEL = byId("built-in-models")?.dataset.first ?? "digits";

/**
 * Also fetches what the model will open with.
 * @param {string} id
 * @returns {Promise<Model>}
 */
export async function fetchModel(id) {
  const model = await ask({ path: `/models/${encodeURIComponent(id)}` });
  if (!pictureSetOf(model)) await fetchSamples(model);
  return model;
}

/**
 * @param {Model} model
 * @returns {Source}
 */
function firstSource(model) {
  const sample = !pictureSetOf(model) && samplesOf(model)?.samples[0];
  if (sample) return sample.source;
  const dataset = pictureSetOf(model) ?? model.dataset;
  if (dataset) return { sample: { dataset, split: "test", index: 0 } };
  if (takesPictures(model)) {
    const pen = contextOf(h("canvas", { width: 8, height: 8 }));
    if (model.preparation.kind === "photo") pen.fillRect(0, 0, 8, 8);
    return { image: pen.canvas.toDataURL(), drawn: true };
  }
  const shape = model.input_shape;
  return { input: nested({ shape, data: Array.from({ length: sizeOf(shape) }, () => 0) }) };
}

/**
 * @param {Model} model
 * @param {Source} source
 */
function suits(model, { sample, image, audio, text, input }) {
  const { kind } = model.preparation;
  if (image) return takesPictures(model);
  return audio
    ? kind === "sound"
    : typeof text === "string"
      ? kind === "text"
      : Boolean(sample ?? input);
}

/**
 * @param {Model} model
 * @param {Selection | null | undefined} selection
 */
function exists(model, selection) {
  const layer = selection && layerNamed(model, selection.layer);
  if (!layer || !fits(selection.unit, layer.output_shape)) return false;
  return !selection.weight || fits(selection.weight, layer.parameter_shapes.weight);
}

/**
 * @param {Model} model
 * @param {Partial<State>} [wanted] What to show. The parts that do not suit the model are dropped.
 */
export function openModel(model, wanted = {}) {
  const { trace, reach, heat, dead, hover, step } = DEFAULTS;
  const isNew = model.id !== store.state.model?.id;
  const { source, selection, target = null } = wanted;
  const attribution = model.about?.attribution;
  const outputs = sizeOf(model.layers.at(-1)?.output_shape ?? []);
  store.set({
    ...(isNew && { ...NO_WHAT_IFS, trace, reach, heat, dead, hover, step }),
    ...wanted,
    ...(isNew && !source && attribution && { attribution }),
    model,
    source: source && suits(model, source) ? source : firstSource(model),
    selection: exists(model, selection) ? selection : null,
    target: target !== null && fits([target], [outputs]) ? target : null,
  });
}
