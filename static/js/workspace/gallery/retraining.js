/** For a model with no data set here: say where its own is published, and take one as a file. */

import { byId } from "../../lib/dom.js";
import { createOwned } from "../../lib/owner.js";
import { onFileChosen } from "../input/files.js";
import { dismiss, notify } from "../notices.js";
import { store } from "../state.js";
import { createAndOpen } from "../training/copies.js";

const TRAINABLE_KINDS = ["drawing", "photo", "sound", "text"];

/** @param {File} file */
async function copyWithData(file) {
  const { model } = store.state;
  notify(`Preparing ${file.name}…`);
  const { id } = await createOwned(`/models/${model.id}/datasets/import`, file);
  await createAndOpen({ from: model.id, dataset: id });
  dismiss();
  store.set({ side: "training" });
}

export function mountRetraining() {
  onFileChosen("load-data", copyWithData);
  store.watch(["model"], ({ model: { about, dataset, preparation } }) => {
    const published = about?.published;
    byId("data-note").hidden = Boolean(dataset) || !TRAINABLE_KINDS.includes(preparation.kind);
    byId("data-source").hidden = !published;
    if (published) {
      Object.assign(byId("data-link"), { href: published, textContent: new URL(published).host });
    }
  });
}
