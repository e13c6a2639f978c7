/** What the workspace shares, and how it is presented. */

import { mountPresenting } from "../classroom/presenting.js";
import { mountSharing } from "../classroom/sharing.js";
import { byId } from "../lib/dom.js";
import { showShape } from "../lib/format.js";
import { argmax, unravel } from "../lib/tensor.js";
import { toQuery } from "./address.js";
import { sceneCall } from "./calls.js";
import { stagesOf } from "./layers.js";
import { select, store } from "./state.js";

function snapshot() {
  const { state } = store;
  const { encoding: _, ...scene } = sceneCall(state, "trace").body;
  const view = new URLSearchParams(toQuery(state));
  // The original's id, or its data set's, would let the recipient see more than was shared.
  for (const key of ["model", "sample", "step", "side"]) view.delete(key);
  const { drawn, game } = state.source;
  if (drawn) view.set("drawn", "yes");
  if (game) view.set("game", [game.opening, ...game.actions].join());
  return { ...scene, model: state.model.id, view: String(view) };
}

/** A slide for each layer, on its most active unit. */
const slides = () =>
  stagesOf(store.state.model).map(({ name, title, summary, output_shape }) => ({
    title: `${title}, ${showShape(output_shape)}.`,
    text: summary,
    show() {
      const values = store.state.trace?.activations[name];
      const whole = values && String(values.shape) === String(output_shape);
      select({ layer: name, unit: unravel(whole ? argmax(values.data) : 0, output_shape) });
      byId("stage")
        .querySelector(`[data-layer="${CSS.escape(name)}"]`)
        ?.scrollIntoView({ inline: "nearest", block: "nearest" });
    },
  }));

export function mountClassroom() {
  mountSharing(snapshot);
  const announce = mountPresenting(slides);
  store.watch(["selection"], ({ model, selection }) =>
    announce(stagesOf(model).findIndex(({ name }) => name === selection?.layer)),
  );
  byId("slide-details").addEventListener("click", () => {
    byId("slide-details").ariaPressed = document.documentElement.classList.toggle("detailed");
  });
}
