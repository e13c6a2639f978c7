/** Play, pause and step: move the selection over its map in reading order, as the window does. */

import { iconButton } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { ravel, sizeOf, unravel } from "../../lib/tensor.js";
import { hasMaps } from "../layers.js";
import { select, store } from "../state.js";
import { subject } from "./live.js";

const INTERVAL = 160;

/** @param {number} stops */
function advance(stops) {
  const chosen = subject();
  if (!chosen) return;
  const [[channel, ...position], size] = [
    chosen.selection.unit,
    chosen.layer.output_shape.slice(1),
  ];
  const next = (ravel(position, size) + stops + sizeOf(size)) % sizeOf(size);
  select({ ...chosen.selection, unit: [channel, ...unravel(next, size)] });
}

export function walker() {
  const element = h("div", { class: "row tight controls" });
  let timer = 0;
  /** @param {number} stops */
  const step = (stops) => () => {
    store.set({ sliding: false });
    advance(stops);
  };
  store.watch(["sliding"], ({ sliding }) => {
    clearInterval(timer);
    if (sliding) timer = setInterval(advance, INTERVAL, 1);
    const toggle = () => store.set({ sliding: !sliding });
    fill(
      element,
      iconButton("back", "Previous cell", step(-1)),
      iconButton(
        sliding ? "pause" : "play",
        sliding ? "Stop sliding" : "Slide over the map",
        toggle,
        { "data-key": "slide" },
      ),
      iconButton("next", "Next cell", step(1)),
    );
  });
  store.watch(["selection"], () => {
    const layer = subject()?.layer;
    element.hidden = !layer || !hasMaps(layer);
    if (element.hidden) store.set({ sliding: false });
  });
  return element;
}
