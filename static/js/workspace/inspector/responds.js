/** The Responds tab: the examples that excite a channel most, and an input made to excite it. */

import { mapsFigure, pictureOf } from "../../figures/figure.js";
import { follow } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { count, show, showPlace } from "../../lib/format.js";
import { note, section } from "../../lib/prose.js";
import { Cancellable } from "../../lib/tasks.js";
import { range } from "../../lib/tensor.js";
import { modelCall, WEIGHT_KEYS } from "../calls.js";
import { wordsFor } from "../input/words.js";
import { INPUT, takesPictures } from "../layers.js";
import { showFailure } from "../notices.js";
import { store } from "../state.js";
import { together } from "./live.js";

/** @import { Call } from "../../lib/api.js" */
/** @import { Children } from "../../lib/dom.js" */
/** @import { Tensor } from "../../lib/types.js" */
/** @import { Part } from "./live.js" */

/**
 * A patch of input, as the picture that it stands for.
 * @param {Tensor} patch
 */
function asPicture(patch) {
  const { model } = store.state;
  if (model.preparation.kind === "text")
    return h("q", {}, wordsFor(store.state, patch.data).join(" "));
  if (!takesPictures(model)) {
    // A signal's channels are rows of one picture; other inputs get a map for each.
    const shape = patch.shape.length === 2 ? [1, ...patch.shape] : patch.shape;
    return mapsFigure("", { shape, data: patch.data }, { side: shape[0] > 1 ? 34 : 72, across: 2 });
  }
  const { scale = 1, mean = [0], std = [1], bgr } = model.preparation;
  const channelOf = (/** @type {number} */ cell) =>
    Math.floor((cell * patch.shape[0]) / patch.data.length);
  const data = Array.from(patch.data, (value, cell) => {
    const channel = channelOf(cell);
    return (value * std[channel % std.length] + mean[channel % mean.length]) / scale;
  });
  const cells = data.length / patch.shape[0];
  const planes = range(patch.shape[0]).map((channel) =>
    data.slice(channel * cells, (channel + 1) * cells),
  );
  return pictureOf({ shape: patch.shape, data: (bgr ? planes.reverse() : planes).flat() });
}

/**
 * Slow work on the selected channel, with a progress bar and a way to stop it.
 * @param {AbortSignal} until
 * @param {string} heading
 * @param {string} route
 * @param {(report: any) => Children} render
 * @returns {Part}
 */
function streamed(until, heading, route, render) {
  const [work, result] = [new Cancellable(until), h("div", { class: "stack" })];
  const progress = h("progress", { "aria-label": heading });
  const status = h("div", { class: "row controls" });
  /** @type {Call[]} */
  let calls = [];

  async function start() {
    fill(status, progress, button("Cancel", stop));
    progress.removeAttribute("value");
    /** @param {any} report */
    const onReport = (report) => {
      if (report.progress) progress.value = report.progress;
      const shown = !report.error && render(report);
      if (shown) fill(result, shown);
      if (report.done) fill(status);
    };
    await work.start(
      (signal) => follow(calls[0], onReport, signal),
      (error) => {
        fill(status);
        showFailure(result, error);
      },
    );
  }

  function stop() {
    work.cancel();
    fill(status, note("Cancelled."), button("Start again", start));
  }

  store.watch(
    [...WEIGHT_KEYS, "selection", "training"],
    (state) => {
      const { layer, unit } = state.selection ?? { layer: INPUT, unit: [] };
      const call = { ...modelCall(state, route, { layer, channel: unit[0] }), streams: true };
      const key = JSON.stringify([call, state.model.step, state.connection]);
      if (key === result.dataset.shows || state.training) return;
      [calls, result.dataset.shows] = [[call], key];
      fill(result);
      if (layer !== INPUT) return start();
      work.cancel();
      fill(status, note("Choose a unit in a layer after the input."));
    },
    until,
  );
  return { element: section(heading, result, status), calls: () => calls };
}

/** @param {any} report */
function patches({ patches, examples }) {
  if (!patches) return null;
  const { layer } = store.state.selection ?? { layer: INPUT };
  if (patches[0].value === 0)
    return note(`This channel is never above zero in ${count(examples)} examples.`);
  const buttons = patches.map((/** @type {any} */ { patch, sample, unit, value, label }) => {
    const name = `Open sample ${sample.index} (${label}), where it is ${show(value, 3)}`;
    const onclick = () => store.set({ source: { sample }, selection: { layer, unit } });
    const attributes = { type: "button", "aria-label": name, title: name, onclick };
    return h(
      "button",
      attributes,
      asPicture(patch),
      h("span", { class: "number" }, show(value, 3)),
    );
  });
  return [
    h("div", { class: "patches" }, buttons),
    note(
      `The fields where this channel peaks, of ${count(examples)} held-out examples. Choose one to open it.`,
    ),
  ];
}

/** @param {any} report */
const synthesis = ({ patch, value, layer, unit }) =>
  h(
    "div",
    { class: "synthesis" },
    asPicture(patch),
    note(
      `Gradient ascent, from grey noise, has brought ${showPlace({ layer, unit })} to `,
      h("b", {}, show(value, 3)),
      ".",
    ),
  );

/** @param {AbortSignal} until */
export function respondsTab(until) {
  const { dataset, layers } = store.state.model;
  /** @type {(heading: string, reason: string) => Part} */
  const unavailable = (heading, reason) => ({
    element: section(heading, note(reason)),
    calls: () => [],
  });
  const [found, made] = ["What excites it most", "An input made for it"];
  return together(
    dataset
      ? streamed(until, found, "top-patches", patches)
      : unavailable(found, "This searches a data set, and the model has none here."),
    layers.some(({ rule }) => rule === "lookup")
      ? unavailable(made, "Words have no slope for gradient ascent to climb.")
      : streamed(until, made, "synthesise", synthesis),
  );
}
