/** A card for each built-in model: what it does, how well, from what data, and where it fails. */

import { follow } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { counted, percent } from "../../lib/format.js";
import { note, warning } from "../../lib/prose.js";
import { showFailure } from "../notices.js";
import { DEFAULT_MODEL, fetchModel, openModel } from "../opening.js";
import { store } from "../state.js";

/** @import { About } from "../../lib/types.js" */

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} name
 * @property {About | null} about
 * @property {number} layer_count
 * @property {number} parameter_count
 * @property {number | null} bytes_to_fetch
 */

/** The many models of drawings come last, so that the first rows show the whole range. */
const APPLICATIONS = ["Photos", "Speech", "Language", "Games", "Chest X-rays", "Drawings"];

/**
 * @param {Entry} entry
 * @param {HTMLElement} status
 */
async function open({ id, name, bytes_to_fetch }, status) {
  if (bytes_to_fetch) {
    const progress = h("progress", { "aria-label": `Fetching ${name}` });
    fill(status, progress);
    await follow({ path: `/gallery/${id}/fetch`, method: "POST" }, (line) => {
      if (line.progress) progress.value = line.progress;
    });
    // Whoever closed the gallery meanwhile has moved on, and finds the model here next time.
    if (!byId("models").open || !status.isConnected) return;
  }
  openModel(await fetchModel(id));
  byId("models").close();
}

/** @param {Entry} entry */
function card(entry) {
  const { id, name, about, layer_count, parameter_count, bytes_to_fetch } = entry;
  const status = h("div", { role: "status" });
  const choose = () => open(entry, status).catch((error) => showFailure(status, error));
  const size = `${counted(layer_count, "layer")}, ${counted(parameter_count, "parameter")}`;
  const offer = `Fetch it from Hugging Face (${Math.round((bytes_to_fetch ?? 0) / 1e6)} MB)`;
  return h(
    "article",
    { class: "card", "aria-current": id === store.state.model.id ? "true" : undefined },
    h("p", { class: "application" }, about?.application ?? "This server’s own"),
    h("h3", {}, button(name, choose, { class: "link" })),
    about && h("p", {}, about.summary),
    Object.entries(about?.measured ?? {}).map(([what, share]) =>
      h("p", { class: "measured" }, h("b", { class: "number" }, percent(share)), what),
    ),
    bytes_to_fetch !== null && button(offer, choose),
    status,
    about?.warning && warning(about.warning),
    note(`${size}. `, about?.limits),
    about && note(about.credit),
  );
}

/** @param {Entry[]} entries */
export function showCards(entries) {
  /** @param {Entry} entry */
  const rank = ({ id, about }) =>
    id === DEFAULT_MODEL ? -1 : APPLICATIONS.indexOf(about?.application ?? "");
  fill(byId("built-in-models"), [...entries].sort((a, b) => rank(a) - rank(b)).map(card));
}
