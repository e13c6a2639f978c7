/** "Why this class?": fetch a heat map for the overlay, and explain its colours. */

import { mapsFigure } from "../../figures/figure.js";
import { Legend } from "../../figures/legend.js";
import { ask, follow } from "../../lib/api.js";
import { segmented } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { Cancellable, newestWins, sleep } from "../../lib/tasks.js";
import { largestMagnitude } from "../../lib/tensor.js";
import { SCENE_KEYS, sceneCall, targetOf } from "../calls.js";
import { takesPictures } from "../layers.js";
import { report } from "../notices.js";
import { store } from "../state.js";

/** @import { State } from "../state.js" */

const METHODS = { saliency: "Saliency", "grad-cam": "Grad-CAM", occlusion: "Occlusion" };
/** @type {Record<string, (name: string) => string>} */
const MEANINGS = {
  saliency: (name) => `How fast the score for ${name} changes with each part of the input.`,
  "grad-cam": (name) => `Where the last maps speak for ${name}.`,
  occlusion: (name) =>
    `Hiding violet parts lowers the score for ${name}; hiding green ones raises it.`,
};
const PAUSE_WHILE_MOVING = 80;

/** @param {State} state */
export const attributionCall = (state) => ({
  ...sceneCall(state, `attribution/${state.attribution}`, targetOf(state)),
  streams: state.attribution === "occlusion",
});

/** @param {AbortSignal} signal */
async function fetchHeat(signal) {
  const { state } = store;
  const { attribution, model } = state;
  if (!attribution) return;
  const [call, progress] = [attributionCall(state), byId("why-progress")];
  /** @param {{progress?: number}} line */
  const showProgress = (line) =>
    Object.assign(progress, { hidden: !line.progress, value: line.progress ?? 0 });
  const { map, target } = await (call.streams
    ? follow(call, showProgress, signal)
    : ask(call, signal));
  if (model.id !== store.state.model.id) return;
  if (!map.data.some(Boolean)) {
    fill(byId("why-key"), h("p", { class: "note" }, "The map is zero everywhere."));
    return store.set({ heat: null });
  }
  const [limit, signed] = [largestMagnitude(map.data), attribution === "occlusion"];
  const asMaps = { shape: [1, ...map.shape], data: map.data };
  fill(
    byId("why-key"),
    takesPictures(model)
      ? new Legend().show("gradients", limit, { signed, dark: true })
      : mapsFigure("Over the input", asMaps, { side: 200, palette: "gradients" }),
    h("p", { class: "note" }, MEANINGS[attribution](`“${model.classes?.[target] ?? target}”`)),
  );
  store.set({ heat: map });
  if (state.moving) await sleep(PAUSE_WHILE_MOVING);
}

export function mountAttribution() {
  const methods = segmented("Attribution", METHODS, (method) =>
    store.set({ attribution: method === store.state.attribution ? null : method }),
  );
  byId("why-methods").append(methods.element);
  const work = new Cancellable();
  const refresh = newestWins(() => work.start(fetchHeat, report), report);
  store.watch(["attribution"], ({ attribution }) => {
    methods.show(/** @type {keyof typeof METHODS | null} */ (attribution));
    work.cancel();
    byId("why-progress").hidden = true;
    fill(byId("why-key"));
    store.set({ heat: null });
  });
  store.watch(["trace"], ({ trace }) => {
    byId("why-key").hidden = Boolean(trace?.blank);
  });
  store.watch([...SCENE_KEYS, "attribution", "target"], refresh);
}
