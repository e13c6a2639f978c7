/** Inputs to try: examples from the model's data set, or else a set of samples of its kind. */

import { pictureOf } from "../../figures/figure.js";
import { ask } from "../../lib/api.js";
import { byId, fill, h } from "../../lib/dom.js";
import { row } from "../../lib/tensor.js";
import { fetchSamples } from "../gallery/starts.js";
import { pictureSetOf, valuesActions } from "../layers.js";
import { report } from "../notices.js";
import { store } from "../state.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { Model } from "../../lib/types.js" */
/** @import { Source } from "../state.js" */

const SHOWN = 10;

/** @type {Map<HTMLElement, Source>} */
let offered = new Map();

/**
 * @param {string} origin
 * @param {{name: string, face: Children, source: Source}[]} samples
 */
function offer(origin, samples) {
  offered = new Map(
    samples.map(({ name, face, source }) => {
      const onclick = () => store.set({ source });
      return [
        h("button", { type: "button", "aria-label": name, title: name, onclick }, face),
        source,
      ];
    }),
  );
  fill(byId("samples"), [...offered.keys()]);
  byId("samples-origin").textContent = origin;
  byId("samples-section").hidden = samples.length === 0;
  markChosen();
}

/** @param {Model} model */
async function showSet(model) {
  const set = valuesActions(model) ? undefined : await fetchSamples(model);
  if (model.id !== store.state.model.id) return;
  const samples = (set?.samples ?? []).map(({ name, source }) => ({
    name: `Sample: ${name}`,
    face: source.image ? h("img", { src: source.image, alt: "" }) : name,
    source,
  }));
  offer(set?.origin ?? "", samples);
}

/** @param {boolean} shuffled */
async function showExamples(shuffled) {
  const dataset = pictureSetOf(store.state.model);
  if (!dataset) return;
  const { classes, splits } = await ask({ path: `/datasets/${dataset}` });
  const count = Math.min(SHOWN, splits.test);
  const start = shuffled ? Math.floor(Math.random() * (splits.test - count + 1)) : 0;
  const path = `/datasets/${dataset}/test?start=${start}&count=${count}&encoding=int8`;
  const { inputs, labels } = await ask({ path });
  if (dataset !== pictureSetOf(store.state.model)) return;
  const samples = labels.map((/** @type {number} */ label, /** @type {number} */ i) => ({
    name: `Sample ${start + i}: ${classes[label]}`,
    face: pictureOf(row(inputs, i)),
    source: { sample: { dataset, split: "test", index: start + i } },
  }));
  offer("", samples);
}

function markChosen() {
  const chosen = store.state.source;
  /** @param {Source} source */
  const identity = ({ sample, image, audio, text }) =>
    sample ? [sample.dataset, sample.split, sample.index].join() : (image ?? audio ?? text);
  for (const [button, source] of offered)
    button.ariaPressed = String(identity(source) === identity(chosen));
}

export function mountSamples() {
  let shown = "";
  store.watch(["model"], ({ model }) => {
    const hasExamples = pictureSetOf(model) !== null;
    const wanted = pictureSetOf(model) ?? `${model.id} ${model.preparation.kind}`;
    byId("more-samples").hidden = !hasExamples;
    if (wanted !== shown) (hasExamples ? showExamples(false) : showSet(model)).catch(report);
    shown = wanted;
  });
  store.watch(["source"], markChosen);
  byId("more-samples").addEventListener("click", () => showExamples(true).catch(report));
}
