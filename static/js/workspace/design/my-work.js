/** "My models": open, rename and delete what this browser's key owns, and carry the key elsewhere. */

import { showShare } from "../../classroom/sharing.js";
import { ApiError, ask, send } from "../../lib/api.js";
import { button, codeBlock } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { count, show } from "../../lib/format.js";
import { keepKey, ownerKey } from "../../lib/owner.js";
import { note } from "../../lib/prose.js";
import { showFailure } from "../notices.js";
import { DEFAULT_MODEL, fetchModel, openModel } from "../opening.js";
import { store } from "../state.js";
import { myWork } from "../training/copies.js";
import { pause } from "../training/trainer.js";
import { openDesigner } from "./designer.js";

/** @import { Listed } from "../training/copies.js" */

const status = h("div", { role: "status" });

/** @param {() => Promise<unknown>} action */
const attempt = (action) => () =>
  action().then(
    () => fill(status),
    (error) => showFailure(status, error),
  );

/** @param {string} time */
const when = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {number} bytes */
const megabytes = (bytes) => `${show(bytes / 1e6, 2)} MB`;

/**
 * @param {string} name
 * @param {string} path
 * @param {string} [id] If this model is open, another takes its place.
 */
function deleteButton(name, path, id) {
  async function remove() {
    if (!confirm(`Delete “${name}” for good?`)) return;
    const isOpen = id === store.state.model.id;
    if (isOpen) await pause().then(async () => openModel(await fetchModel(DEFAULT_MODEL)));
    await send({ path, method: "DELETE", token: ownerKey() });
    await render();
  }
  return button("Delete", attempt(remove), { "aria-label": `Delete ${name}` });
}

/** @param {Listed} model */
function modelRow({ id, name, step, changed, bytes }) {
  const path = `/models/${id}`;
  const field = h("input", {
    type: "text",
    value: name,
    maxlength: 200,
    required: true,
    "aria-label": `Rename ${name}`,
  });
  async function rename() {
    const renamed = await ask({
      path,
      method: "PATCH",
      body: { name: field.value },
      token: ownerKey(),
    });
    if (id === store.state.model.id)
      store.set({ model: { ...store.state.model, name: renamed.name } });
  }
  async function open() {
    openModel(await fetchModel(id));
    byId("models").close();
  }
  field.addEventListener("change", attempt(rename));
  const facts = note(`step ${count(step)} · ${when(changed)} · ${megabytes(bytes)}`);
  return h(
    "li",
    {},
    field,
    facts,
    button("Open", attempt(open), { "aria-label": `Open ${name}` }),
    deleteButton(name, path, id),
  );
}

/** @param {any} dataset */
function datasetRow(dataset) {
  const { id, name, splits, bytes } = dataset;
  const design = () => {
    byId("models").close();
    return openDesigner(dataset);
  };
  const facts = note(
    `data set · ${count(splits.train + splits.test)} examples · ${megabytes(bytes)}`,
  );
  return h(
    "li",
    {},
    h("b", {}, name),
    facts,
    button("Use", attempt(design), { "aria-label": `Use ${name}` }),
    deleteButton(name, `/datasets/${id}`),
  );
}

/** @param {{id: string, name: string, changed: string}} share */
function shareRow({ id, name, changed }) {
  const link = button("Show", () => showShare(id), { "aria-label": `Show the link to ${name}` });
  return h(
    "li",
    {},
    h("b", {}, name),
    note(`shared link · ${when(changed)}`),
    link,
    deleteButton(name, `/shares/${id}`),
  );
}

/** @param {string} key */
async function takeKey(key) {
  const found = /^[!-~]+$/.test(key) && (await ask({ path: "/me", token: key }));
  if (!found || found.models.length + found.datasets.length + found.shares.length === 0) {
    throw new ApiError(
      "This server holds nothing under that key. Check that it was copied whole.",
      404,
    );
  }
  if (ownerKey()) await ask({ path: "/me/merge", body: { key: ownerKey() }, token: key });
  keepKey(key);
  await render();
}

function keySection() {
  const [key, field] = [
    ownerKey(),
    h("input", { type: "text", autocomplete: "off", spellcheck: "false" }),
  ];
  return h(
    "details",
    {},
    h("summary", {}, "Key"),
    h(
      "div",
      { class: "stack" },
      note(
        "Your work is on the server; this browser holds only its key. Enter the key in another browser, or at another address, to have it all there too. Whoever has it can change and delete your models.",
      ),
      key && codeBlock(key),
      h(
        "div",
        { class: "row" },
        h("label", { class: "field" }, h("span", {}, "A key from elsewhere"), field),
        button(
          "Use this key",
          attempt(() => takeKey(field.value.trim())),
        ),
      ),
    ),
  );
}

async function render() {
  const { models, datasets, shares } = await myWork();
  const rows = [...models.map(modelRow), ...datasets.map(datasetRow), ...shares.map(shareRow)];
  fill(
    byId("my-work"),
    h("h3", {}, "My models"),
    rows.length
      ? h("ul", { class: "my-work" }, rows)
      : note("None yet. Training any model makes you a copy, which is kept here."),
    keySection(),
    status,
    h("h3", {}, "Built in"),
  );
}

export function mountMyWork() {
  byId("model-button").addEventListener("click", attempt(render));
}
