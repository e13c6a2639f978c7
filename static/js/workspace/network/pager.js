/** The way around a large network: go to a layer, and turn the pages of its channels. */

import { dropdown, iconButton } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { hasMaps, isLarge, layerNamed, middleOf, stagesOf } from "../layers.js";
import { select, store } from "../state.js";
import { CHANNELS_A_PAGE, Crop } from "./crop.js";
import { overview } from "./overview.js";

function showPager() {
  const { model, selection } = store.state;
  if (!isLarge(model)) return fill(byId("pager"));
  const { page } = overview.state;
  const widest = Math.max(1, ...model.layers.filter(hasMaps).map((layer) => layer.output_shape[0]));
  const pages = Math.ceil(widest / CHANNELS_A_PAGE);
  /** @param {number} by */
  const turn = (by) => () => overview.set({ page: (page + by + pages) % pages });
  /** @param {string} name */
  function goTo(name) {
    const layer = layerNamed(model, name);
    select(middleOf(layer, new Crop(model, layer, false, page).first));
  }
  /** @type {[string, string][]} */
  const layers = stagesOf(model).map(({ name }) => [name, name]);
  fill(
    byId("pager"),
    dropdown("Layer", layers, selection?.layer ?? "", goTo),
    pages > 1 &&
      h(
        "div",
        { class: "row tight" },
        iconButton("up", "Earlier channels", turn(-1)),
        iconButton("down", "Later channels", turn(1)),
      ),
  );
}

export function mountPager() {
  store.watch(["model", "selection"], showPager);
  overview.watch(["page"], showPager);
}
