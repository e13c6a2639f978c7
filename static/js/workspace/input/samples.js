/** A row of examples from the model's data set. */

import { pictureOf } from "../../figures/figure.js";
import { ask } from "../../lib/api.js";
import { byId, fill, h } from "../../lib/dom.js";
import { row } from "../../lib/tensor.js";
import { report } from "../notices.js";
import { store } from "../state.js";

const SHOWN = 10;

/** @param {boolean} shuffled */
async function showSamples(shuffled) {
  const { dataset } = store.state.model;
  byId("samples-section").hidden = !dataset;
  if (!dataset) return;
  const { classes, splits } = await ask({ path: `/datasets/${dataset}` });
  const count = Math.min(SHOWN, splits.test);
  const start = shuffled ? Math.floor(Math.random() * (splits.test - count + 1)) : 0;
  const path = `/datasets/${dataset}/test?start=${start}&count=${count}&encoding=int8`;
  const { inputs, labels } = await ask({ path });
  if (dataset !== store.state.model.dataset) return;
  const buttons = labels.map((/** @type {number} */ label, /** @type {number} */ i) => {
    const sample = { dataset, split: "test", index: start + i };
    const name = `Sample ${sample.index}: ${classes[label]}`;
    const onclick = () => store.set({ source: { sample } });
    const attributes = {
      type: "button",
      "aria-label": name,
      title: name,
      "data-index": sample.index,
    };
    return h("button", { ...attributes, onclick }, pictureOf(row(inputs, i)));
  });
  fill(byId("samples"), buttons);
  markChosen();
}

function markChosen() {
  const { sample } = store.state.source;
  for (const each of byId("samples").children) {
    each.ariaPressed = sample?.split === "test" && String(sample.index) === each.dataset.index;
  }
}

export function mountSamples() {
  /** @type {string | null | undefined} */
  let shownDataset;
  store.watch(["model"], ({ model }) => {
    if (model.dataset !== shownDataset) showSamples(false).catch(report);
    shownDataset = model.dataset;
  });
  store.watch(["source"], markChosen);
  byId("more-samples").addEventListener("click", () => showSamples(true).catch(report));
}
