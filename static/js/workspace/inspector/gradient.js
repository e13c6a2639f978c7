/** The Gradient tab: the chain rule at the selected unit, and what it means for the weights. */

import { h } from "../../lib/dom.js";
import { show, showPlace } from "../../lib/format.js";
import { formula, note, section, table } from "../../lib/prose.js";
import { range, ravel, unravel } from "../../lib/tensor.js";
import { objectiveOf, sceneCall } from "../calls.js";
import { classOf, readersOf, sourceOf } from "../layers.js";
import { objectiveControls } from "../objective.js";
import { numericalCheck } from "./gradient-check.js";
import { poolNear, routing } from "./gradient-routing.js";
import { weightGradients } from "./gradient-weights.js";
import { live, together } from "./live.js";
import { termsTable, unitLink } from "./pieces.js";

/** @import { Explanation } from "../../lib/types.js" */
/** @import { Subject } from "./live.js" */

/** @typedef {Explanation & {objective: {layer: string, loss: string, target: number}, check: any}} Gradient */

const MOST_OUTPUTS_LISTED = 12;

/**
 * Where the backward pass starts: each output less what it should have been.
 * @param {Subject} subject
 * @param {Gradient} gradient
 * @param {any} start A trace of the layer that the loss reads.
 */
function error({ model, layer, selection }, { objective }, start) {
  const [{ activation, gradient }] = start.layers;
  const ofLogits = objective.loss === "cross_entropy";
  const actual = (ofLogits && start.prediction?.probabilities) || activation.data;
  const own = ravel(selection.unit, layer.output_shape);
  const largest = range(gradient.data.length).sort(
    (a, b) => Math.abs(gradient.data[b]) - Math.abs(gradient.data[a]),
  );
  const listed = [...new Set([own, ...largest.slice(0, MOST_OUTPUTS_LISTED)])].sort(
    (a, b) => a - b,
  );
  const rows = listed.map((index) => {
    const place = { layer: layer.name, unit: unravel(index, layer.output_shape) };
    const wanted = Number(index === objective.target);
    return [
      unitLink(place, classOf(model, place)),
      show(actual[index]),
      `− ${wanted}`,
      show(gradient.data[index]),
    ];
  });
  return [
    note(
      `The backward pass starts here, from a loss of ${show(start.loss)}. The error, ε, is what came out less what was wanted.`,
    ),
    table(["class", ofLogits ? "probability" : "output", "wanted", "error ε"], rows, {
      chosen: listed.indexOf(own),
    }),
  ];
}

/**
 * @param {Subject} subject
 * @param {Gradient} gradient
 */
function chainRule({ model, layer }, gradient) {
  const readers = readersOf(model, layer);
  if (layer.name === model.layers.at(-1)?.name) {
    return note(
      "The loss is −ln z for the target’s probability z, so its slope there is −1/z, and 0 for every other class. ",
      "Training skips this step and starts from the scores, where the error is simpler and safer.",
    );
  }
  if (gradient.terms.length === 0)
    return note("No later unit reads this one, so its gradient is 0.");
  const behindScores =
    readers[0].name === gradient.objective.layer &&
    readers[0].wiring === "mixing" &&
    !readers[0].window;
  return [
    note(
      behindScores
        ? "Each output’s error comes back through its weight for this input: one entry of Vᵀε."
        : "Each unit that reads this one sends back its own gradient, times the slope between them.",
    ),
    termsTable(gradient, ["gradient", "slope"]),
  ];
}

/** @param {AbortSignal} until */
function unitGradient(until) {
  const check = numericalCheck(() => part.refresh());
  const part = live(
    until,
    ["target", "loss"],
    (subject) => {
      const { model, layer, selection, loss } = subject;
      const last = model.layers[model.layers.length - 1];
      const scored =
        last.rule === "share" && loss === "cross_entropy" ? sourceOf(model, last) : last;
      const objective = objectiveOf(subject);
      const pool = poolNear(model, layer);
      const include = ["activations", "gradients"];
      return {
        gradient: sceneCall(subject, "explain/gradient", {
          layer: layer.name,
          unit: selection.unit,
          terms: 10,
          ...objective,
          ...check.fields(),
        }),
        start:
          scored.name === layer.name &&
          sceneCall(subject, "trace", { layers: [layer.name], include, ...objective }),
        routed: pool && sceneCall(subject, "explain/routing", { layer: pool.name, ...objective }),
      };
    },
    (subject, { gradient, start, routed }) => [
      section(
        "How the loss depends on this value",
        formula(`∂loss / ∂${showPlace(subject.selection)} = `, h("b", {}, show(gradient.value))),
        start?.layers[0] ? error(subject, gradient, start) : chainRule(subject, gradient),
        check.show(gradient.check, "Check numerically"),
      ),
      routed && routing(subject, routed),
    ],
  );
  return part;
}

/** @param {AbortSignal} until */
export const gradientTab = (until) =>
  together(
    { element: objectiveControls(until), calls: () => [] },
    unitGradient(until),
    weightGradients(until),
  );
