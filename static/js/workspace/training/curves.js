/** The Curves tab: loss and accuracy over the steps, and how hard each layer is pushed. */

import { figure } from "../../figures/figure.js";
import { plot } from "../../figures/plot.js";
import { dropdown } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { count, show } from "../../lib/format.js";
import { note, table } from "../../lib/prose.js";
import { report } from "../notices.js";
import { store } from "../state.js";
import { pointAt } from "./bar.js";
import { myWork } from "./copies.js";
import { compareWith, run } from "./run.js";

/** @import { Axis, Line } from "../../figures/plot.js" */
/** @import { History } from "./run.js" */

const SMALLEST_LOSS_SHOWN = 1e-5;

/**
 * @param {History | undefined} history
 * @param {"loss" | "accuracy"} measure
 * @param {string} style
 * @returns {Line[]}
 */
const linesOf = (history, measure, style) =>
  /** @type {const} */ (["training", "held_out"]).map((curve) => ({
    points: history?.[curve].map((point) => [point.step, point[measure]]) ?? [],
    style: `${curve} ${style}`,
  }));

/**
 * @param {"loss" | "accuracy"} measure
 * @param {(values: number[]) => Axis} axisFor
 */
function chart(measure, axisFor) {
  const { history, other } = run.state;
  const lines = [...linesOf(other?.history, measure, "other"), ...linesOf(history, measure, "")];
  const points = lines.flatMap((line) => line.points);
  const y = axisFor(points.map(([, value]) => value));
  const { step } = store.state;
  if (step !== null) lines.push({ points: y.range.map((value) => [step, value]), style: "cursor" });
  /** @type {Axis} */
  const x = { range: [0, Math.max(10, ...points.map(([at]) => at))], format: count };
  return figure(
    `${measure}, by step`,
    plot(`The ${measure} over the steps`, { width: 346, height: 132, x, y, lines }),
  );
}

/**
 * @param {number[]} losses
 * @returns {Axis}
 */
function lossAxis(losses) {
  const low = 10 ** Math.floor(Math.log10(Math.max(SMALLEST_LOSS_SHOWN, Math.min(1, ...losses))));
  return {
    range: [low, 1.2 * Math.max(1, ...losses)],
    log: true,
    format: (value) => show(value, 1),
  };
}

/**
 * @param {number[]} shares
 * @returns {Axis}
 */
function accuracyAxis(shares) {
  const low = Math.min(0.9, Math.floor(10 * Math.min(...shares)) / 10);
  return { range: [low, 1], format: (share) => `${Math.round(100 * share)}%` };
}

function layerTable() {
  const { model, step } = store.state;
  const { training, held_out } = run.state.history;
  const [sizes = {}, dead = {}] = [
    pointAt(training, step ?? Infinity)?.layers,
    pointAt(held_out, step ?? Infinity)?.dead,
  ];
  const rows = model.layers.flatMap(({ name }) => {
    const size = Object.hasOwn(sizes, name) && sizes[name];
    if (size)
      return [[name, show(size.weight, 2), show(size.gradient, 2), show(size.update, 2), ""]];
    return Object.hasOwn(dead, name)
      ? [[name, "", "", "", `${Math.round(100 * dead[name])}%`]]
      : [];
  });
  return (
    rows.length > 0 && table(["typical size of", "weights", "gradient", "update", "dead"], rows)
  );
}

/** @param {HTMLElement} element */
async function showComparisons(element) {
  const { model } = store.state;
  const { other } = run.state;
  const runs = (await myWork()).models.filter(
    ({ id, step }) => id !== model.id && id !== other?.id && step > 0,
  );
  const offered = [...(other ? [other] : []), ...runs];
  /** @type {[string, string][]} */
  const choices = offered.map(({ id, name }) => [id, name]);
  const choose = (/** @type {string} */ id) =>
    compareWith(offered.find((each) => each.id === id) ?? null).catch(report);
  fill(
    element,
    choices.length > 0 &&
      dropdown("Compare with", [["", "no other run"], ...choices], other?.id ?? "", choose),
  );
}

/** @param {AbortSignal} until */
export function curvesTab(until) {
  const [charts, comparisons] = [h("div", { class: "stack" }), h("div", { class: "controls" })];
  function render() {
    const { history, other } = run.state;
    if (!history.training.length && !other) {
      const { built_in, dataset } = store.state.model;
      if (!dataset)
        return fill(
          charts,
          note("This model has no data set here. Load one in the Input panel to train it."),
        );
      const first = built_in
        ? "Train goes on from this trained model, in a copy of your own. From scratch starts with random weights."
        : "Press Train, and the curves will grow here.";
      return fill(charts, !run.state.problem && note(first));
    }
    /** @type {(style: string, text: string) => HTMLElement} */
    const entry = (style, text) => h("li", {}, h("i", { class: style }), text);
    const key = h(
      "ul",
      { class: "key row" },
      entry("training", "training batches"),
      entry("held_out", "a sample of the test split"),
      other && entry("other", "the other run"),
    );
    fill(charts, key, chart("loss", lossAxis), chart("accuracy", accuracyAxis), layerTable());
  }
  run.watch(["history", "other", "problem"], render, until);
  store.watch(["step"], render, until);
  run.watch(["other", "start"], () => showComparisons(comparisons).catch(report), until);
  return h("div", { class: "stack" }, charts, comparisons);
}
