/** The model's name in the header, and the list of models behind it. */

import { ask } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { counted, percent } from "../lib/format.js";
import { report } from "./notices.js";
import { openModel } from "./opening.js";
import { store } from "./state.js";

/** @import { Model } from "../lib/types.js" */

/** @param {Model} model */
function card(model) {
  const { name, about, layers, parameter_count } = model;
  const open = () => {
    byId("models").close();
    openModel(model);
  };
  const measured = Object.entries(about?.measured ?? {});
  return h(
    "article",
    { class: "card" },
    h("h3", {}, h("button", { type: "button", class: "link", onclick: open }, name)),
    h("p", {}, about?.summary),
    h(
      "p",
      { class: "note" },
      `${counted(layers.length, "layer")}, ${counted(parameter_count, "parameter")}`,
    ),
    measured.map(([what, share]) =>
      h("p", {}, h("b", { class: "number" }, percent(share)), ` ${what}`),
    ),
    h("p", { class: "note" }, about?.limits, " ", about?.credit),
  );
}

async function openMenu() {
  const models = await ask({ path: "/models" });
  fill(byId("built-in-models"), models.map(card));
  byId("models").showModal();
}

export function mountModelMenu() {
  byId("model-button").addEventListener("click", () => openMenu().catch(report));
  store.watch(["model"], ({ model }) => {
    byId("model-name").textContent = model.name;
    document.title = `${model.name} · convscope`;
  });
}
