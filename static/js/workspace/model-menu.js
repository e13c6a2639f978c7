/** The model's name in the header, and the gallery behind it. */

import { ask } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { showCards } from "./gallery/cards.js";
import { mountExchange } from "./gallery/exchange.js";
import { mountModelSettings } from "./gallery/model-settings.js";
import { report } from "./notices.js";
import { store } from "./state.js";

async function openMenu() {
  showCards(await ask({ path: "/gallery" }));
  byId("models").showModal();
}

export function mountModelMenu() {
  mountExchange();
  mountModelSettings();
  byId("model-button").addEventListener("click", () => openMenu().catch(report));
  store.watch(["model"], ({ model }) => {
    byId("model-name").textContent = model.name;
    document.title = `${model.name} · convscope`;
  });
}
