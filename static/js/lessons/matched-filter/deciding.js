/** The threshold: two distributions, the ROC and the error rates. */

import { button } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { count, percent, show } from "../../lib/format.js";
import { table } from "../../lib/prose.js";
import { largestMagnitude, range } from "../../lib/tensor.js";
import { listAt } from "../kit/cells.js";
import { chart, marker, SHARES, zip } from "../kit/chart.js";
import { line, rangeField } from "../kit/fields.js";
import { evaluate, fraction } from "../kit/maths.js";
import { above, slot, stage } from "../kit/stage.js";
import { store } from "../kit/state.js";
import { detect, HYPOTHESES, noiseField } from "./task.js";

/**
 * @param {number[]} edges
 * @param {number[]} heights
 */
const steps = (edges, heights) => {
  const outline = [0, ...heights, 0];
  return edges.flatMap((edge, i) => zip([edge, edge], outline.slice(i, i + 2)));
};

/** @param {any} answer */
function distributions({ edges, histograms, densities, threshold }) {
  const [low, high] = [edges.data[0], edges.data.at(-1)];
  const fine = range(densities.shape[1]).map(
    (i) => low + ((high - low) * i) / (densities.shape[1] - 1),
  );
  return chart("y[0]: theory (lines) and simulation (bars)", {
    x: { name: "filter output y[0]", range: [low, high] },
    y: { range: [0, 1.1 * largestMagnitude(densities.data)] },
    lines: [
      ...HYPOTHESES.flatMap(({ name, style }, i) => [
        { points: steps(edges.data, listAt(histograms, i)), style: `${style} area` },
        { points: zip(fine, listAt(densities, i)), style, name },
      ]),
      { ...marker(threshold), name: "threshold" },
    ],
    width: 470,
    height: 240,
  });
}

/** @param {any} answer */
const roc = ({ roc, simulated }) =>
  chart("ROC: signals found", {
    x: { ...SHARES, name: "false alarms" },
    y: SHARES,
    lines: [
      { points: roc.theory, style: "faint", name: "theory" },
      { points: roc.simulated, style: "second dashed", name: "simulation" },
    ],
    dots: [[simulated.false_alarm, simulated.detection]],
    width: 280,
    height: 240,
  });

export function decision() {
  const results = slot("beside");
  const threshold = h("input", { type: "range", step: "any" });
  const readout = h("span", { class: "number", "aria-hidden": true });
  const best = button("Use the best", () => store.set({ threshold: null }));
  threshold.addEventListener("input", () =>
    store.set({ threshold: Number(threshold.valueAsNumber.toPrecision(3)) }),
  );
  const rates = { false_alarm: "False alarms", detection: "Signals found", error: "Errors" };
  stage("decide", {
    controls: line(
      noiseField(),
      rangeField("prior", "Prior P₁", { min: 0.05, max: 0.95, step: 0.05 }),
      h("label", { class: "slider" }, h("span", {}, "Threshold"), threshold, readout),
      best,
    ),
    view: results,
    calls: (state) => [detect(state)],
    draw([answer], state) {
      const { edges, theory, simulated, trials, energy } = answer;
      const value = store.state.threshold ?? answer.threshold;
      Object.assign(threshold, { min: edges.data[0], max: edges.data.at(-1), value });
      readout.textContent = show(answer.threshold, 3);
      best.ariaPressed = String(state.threshold === null);
      const rows = Object.entries(rates).map(([rate, words]) => [
        words,
        percent(theory[rate]),
        percent(simulated[rate]),
      ]);
      const counted = h("small", {}, `${count(trials)} trials of each kind`);
      const summary = above(table(["Rate", "Theory", "Simulated"], rows, { total: true }), counted);
      fill(results, distributions(answer), roc(answer), summary);
      const odds = fraction(show(1 - state.prior, 2), show(state.prior));
      const working = [fraction(show(energy), 2), ` + ${show(state.noise)}² ln `, odds];
      evaluate("best", working, answer.best_threshold);
    },
  });
}
