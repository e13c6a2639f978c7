/** For a model whose data set does not ship: say where it is published, and take it as a file. */

import { ask } from "../../lib/api.js";
import { byId } from "../../lib/dom.js";
import { onFileChosen } from "../input/files.js";
import { dismiss, notify } from "../notices.js";
import { fetchModel, openModel } from "../opening.js";
import { keepKey, ownerKey } from "../owner.js";
import { store } from "../state.js";
import { aboutOf } from "./starts.js";

/** @param {File} file */
async function copyWithData(file) {
  const { model } = store.state;
  notify(`Preparing ${file.name}…`);
  const path = `/models/${model.id}/datasets/import`;
  const { id, token } = await ask({ path, body: file, token: ownerKey() });
  keepKey(token);
  const copy = await ask({ path: "/models", body: { from: model.id, dataset: id }, token });
  dismiss();
  openModel(await fetchModel(copy.id), { side: "training" });
}

export function mountRetraining() {
  onFileChosen("load-data", copyWithData);
  store.watch(["model"], ({ model }) => {
    const published = aboutOf(model)?.published;
    byId("data-note").hidden = !published;
    if (published) {
      Object.assign(byId("data-link"), { href: published, textContent: new URL(published).host });
    }
  });
}
