/** Bring a model in as an ONNX file, and take the open one away as one. */

import { send } from "../../lib/api.js";
import { byId, download } from "../../lib/dom.js";
import { createOwned } from "../../lib/owner.js";
import { onFileChosen } from "../input/files.js";
import { dismiss, notify, report } from "../notices.js";
import { fetchModel, openModel } from "../opening.js";
import { store } from "../state.js";
import { openModelSettings } from "./model-settings.js";

/** Checkpoints count too: the server answers them with the line that exports them. */
export const MODEL_FILE = /\.(onnx|pt|pth|ckpt|h5|hdf5|keras|safetensors|pb|tflite)$/i;

/** @param {File} file */
export async function importModel(file) {
  byId("models").close();
  notify(`Reading ${file.name}…`);
  const name = file.name.replace(MODEL_FILE, "").slice(0, 200);
  const path = `/models/import?${new URLSearchParams({ name })}`;
  const { id } = await createOwned(path, file);
  const model = await fetchModel(id);
  dismiss();
  openModel(model);
  // Only our own exports name their classes and say how to scale the input.
  if (model.name === name && model.classes?.[0] === "0" && !model.dataset) openModelSettings();
}

async function exportModel() {
  const { model, step } = store.state;
  byId("models").close();
  const response = await send({
    path: `/models/${model.id}/export${step === null ? "" : `?step=${step}`}`,
  });
  download(await response.blob(), `${model.name}.onnx`);
}

export function mountExchange() {
  onFileChosen("import-model", importModel);
  byId("export-model").addEventListener("click", () => exportModel().catch(report));
}
