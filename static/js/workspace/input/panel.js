/** The input panel, and the verdict under the pad. */

import { byId } from "../../lib/dom.js";
import { probability } from "../../lib/format.js";
import { range } from "../../lib/tensor.js";
import { openExport } from "../exporting.js";
import { importModel, MODEL_FILE } from "../gallery/exchange.js";
import { mountRetraining } from "../gallery/retraining.js";
import { valuesActions } from "../layers.js";
import { MOST_CLASSES_SHOWN } from "../network/layout.js";
import { store } from "../state.js";
import { traceCall } from "../tracing.js";
import { attributionCall, mountAttribution } from "./attribution.js";
import { mountCamera } from "./camera.js";
import { mountPad } from "./drawing.js";
import { onFileChosen, onFileDropped } from "./files.js";
import { mountGame } from "./game.js";
import { mountOverlay } from "./overlay.js";
import { mountSamples } from "./samples.js";
import { mountSound, useSound } from "./sound.js";
import { mountText } from "./text.js";
import { usePicture } from "./upload.js";
import { mountValues } from "./values.js";

/** @import { Model, Prediction } from "../../lib/types.js" */
/** @import { State } from "../state.js" */

/** @param {State} state */
function showVerdict({ trace, model }) {
  const prediction = trace?.blank ? undefined : trace?.prediction;
  const label = byId("prediction");
  label.textContent = prediction?.label ?? "–";
  label.classList.toggle("long", label.textContent.length > 2);
  byId("verdict").hidden = !model.classes;
  byId("confidence").textContent = prediction
    ? valuesActions(model)
      ? "Its best-valued action"
      : `${probability(prediction.probabilities[prediction.index])} probability`
    : trace
      ? "Nothing to read yet"
      : "Loading";
  byId("truth").textContent = trace?.label
    ? `The sample’s label is ${trace.label}`
    : runnersUp(model, prediction);
}

/**
 * Among many classes, the diagram's list of them is likely to be out of view.
 * @param {Model} model
 * @param {Prediction} [prediction]
 */
function runnersUp({ classes }, prediction) {
  if (!prediction || !classes || classes.length <= MOST_CLASSES_SHOWN) return "";
  const { probabilities } = prediction;
  const next = range(classes.length)
    .sort((a, b) => probabilities[b] - probabilities[a])
    .slice(1, 3);
  return `Then ${next.map((index) => `${classes[index]} (${probability(probabilities[index])})`).join(", ")}`;
}

/** @param {State} state */
function showControlsFor({ model }) {
  const { kind } = model.preparation;
  const panel = byId("input-panel");
  panel.dataset.kind = kind;
  for (const part of panel.querySelectorAll("[data-for]"))
    part.hidden = !part.dataset.for.split(" ").includes(kind);
  byId("upload-file").accept = kind === "sound" ? "audio/*" : "image/*";
  const warning = model.about?.warning;
  Object.assign(byId("model-warning"), { hidden: !warning, textContent: warning });
}

/** @param {File} file */
function useFile(file) {
  if (MODEL_FILE.test(file.name)) return importModel(file);
  return store.state.model.preparation.kind === "sound" ? useSound(file) : usePicture(file);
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
  store.watch(["model"], showControlsFor);
  mountOverlay(mountPad());
  mountSamples();
  onFileChosen("upload", useFile);
  onFileDropped(useFile);
  mountCamera();
  mountSound();
  mountText();
  mountGame();
  mountRetraining();
  mountValues();
  mountAttribution();
  byId("export-input").addEventListener("click", exportInput);
  byId("centre").addEventListener("change", () => store.set({ centre: byId("centre").checked }));
  store.watch(["trace", "model"], showVerdict);
  store.watch(["centre"], ({ centre }) => Object.assign(byId("centre"), { checked: centre }));
  store.watch(["source", "trace"], ({ model, source, trace }) => {
    const takesPhotos = model.preparation.kind === "photo";
    byId("pad-hint").hidden = takesPhotos || Boolean(source.drawn && !trace?.blank);
    byId("pad-request").hidden = !takesPhotos || !trace?.blank;
  });
}
