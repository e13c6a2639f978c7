/** The input panel, and the verdict under the pad. */

import { byId } from "../../lib/dom.js";
import { probability } from "../../lib/format.js";
import { openExport } from "../exporting.js";
import { takesPictures } from "../layers.js";
import { store } from "../state.js";
import { traceCall } from "../tracing.js";
import { attributionCall, mountAttribution } from "./attribution.js";
import { mountPad } from "./drawing.js";
import { mountOverlay } from "./overlay.js";
import { mountSamples } from "./samples.js";
import { mountUpload } from "./upload.js";
import { mountValues } from "./values.js";

/** @import { State } from "../state.js" */

/** @param {State} state */
function showVerdict({ trace, model }) {
  const prediction = trace?.blank ? undefined : trace?.prediction;
  const label = byId("prediction");
  label.textContent = prediction?.label ?? "–";
  label.classList.toggle("long", label.textContent.length > 2);
  byId("verdict").hidden = !model.classes;
  byId("confidence").textContent = prediction
    ? `${probability(prediction.probabilities[prediction.index])} probability`
    : trace
      ? "Nothing to read yet"
      : "Loading";
  byId("truth").textContent = trace?.label ? `The sample’s label is ${trace.label}` : "";
}

function exportInput() {
  const { state } = store;
  const call = state.attribution ? attributionCall(state) : traceCall(state);
  openExport({
    title: `Input to ${state.model.name}`,
    element: byId("input-figure"),
    calls: [call],
  });
}

export function mountInputPanel() {
  mountOverlay(mountPad());
  mountSamples();
  mountUpload();
  mountValues();
  mountAttribution();
  byId("export-input").addEventListener("click", exportInput);
  byId("centre").addEventListener("change", () => store.set({ centre: byId("centre").checked }));
  store.watch(["trace", "model"], showVerdict);
  store.watch(["model"], ({ model }) => {
    byId("input-panel").dataset.kind = takesPictures(model) ? "picture" : model.preparation.kind;
    byId("centre-option").hidden = model.preparation.kind !== "drawing";
  });
  store.watch(["centre"], ({ centre }) => Object.assign(byId("centre"), { checked: centre }));
  store.watch(["source", "trace"], ({ source, trace }) => {
    byId("pad-hint").hidden = Boolean(source.drawn && !trace?.blank);
  });
}
