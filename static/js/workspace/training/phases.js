/** The Phases tab: walk the next step through the diagram, forwards and back, before taking it. */

import { pictureOf } from "../../figures/figure.js";
import { ask } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { count, show } from "../../lib/format.js";
import { note, section } from "../../lib/prose.js";
import { newestWins } from "../../lib/tasks.js";
import { range, row } from "../../lib/tensor.js";
import { INPUT, stagesOf, takesPictures } from "../layers.js";
import { showFailure } from "../notices.js";
import { store } from "../state.js";
import { byLayer } from "../tracing.js";
import { run } from "./run.js";
import { train } from "./trainer.js";
import { weightUpdate } from "./weight-update.js";

/** @import { Model } from "../../lib/types.js" */
/** @import { View } from "../state.js" */

/** @typedef {{title: string, text: string, view: View, layer?: string, waiting: string[]}} Phase */

/**
 * @param {Model} model
 * @param {any} step The answer of /next-step.
 * @returns {Phase[]}
 */
function phasesOf(model, { batch, loss, layers }) {
  const names = stagesOf(model).map(({ name }) => name);
  const size = batch.labels.length;
  /** @type {Phase[]} */
  const forward = model.layers.map(({ name, summary }, i) => ({
    title: `Forward through ${name}`,
    text: summary,
    view: "activations",
    layer: name,
    waiting: names.slice(i + 2),
  }));
  /** @type {Phase[]} */
  const backward = model.layers.flatMap(({ name, parameter_count }, i) => {
    const own = parameter_count
      ? "With its input, that gives the gradient of its weights; then it"
      : "It has no weights, and";
    const text = `The gradient has reached ${name}. ${own} passes the gradient on to the layer before.`;
    const phase = {
      title: `Back through ${name}`,
      text,
      layer: name,
      waiting: names.slice(0, i + 1),
    };
    return layers[i].gradient ? [{ ...phase, view: /** @type {View} */ ("gradients") }] : [];
  });
  const mean = `This example’s loss is ${show(loss)}. The mean over the batch, ${show(batch.loss)}, is what the step will lower.`;
  return [
    {
      title: "The batch",
      text: `The step learns from ${size} examples at once. Choose one to follow.`,
      view: "activations",
      layer: INPUT,
      waiting: names.slice(1),
    },
    ...forward,
    { title: "The loss", text: mean, view: "activations", layer: names.at(-1), waiting: [] },
    ...backward.reverse(),
    {
      title: "The update",
      text: "Every weight moves against its gradient. Choose any weight in the diagram to see how.",
      view: "parameter_gradients",
      waiting: [],
    },
  ];
}

/** Rules by layer name outlive the diagram's columns, which are rebuilt when the view changes. */
const spotlight = new CSSStyleSheet();
document.adoptedStyleSheets.push(spotlight);

/** @param {Phase | null} phase */
function light(phase) {
  /** @param {string} name */
  const column = (name) => `[data-layer="${CSS.escape(name)}"]`;
  const faded =
    phase?.waiting.map(
      (name) => `${column(name)} :is(.column-body, .legend) { visibility: hidden }`,
    ) ?? [];
  const lit = phase?.layer
    ? [`${column(phase.layer)} { background: var(--accent-wash); border-radius: 8px }`]
    : [];
  spotlight.replaceSync([...faded, ...lit].join("\n"));
}

/** The selected weight, or else the middle one of the first filter. */
function chosenWeight() {
  const { model, selection } = store.state;
  if (selection?.weight) return { layer: selection.layer, index: selection.weight };
  const first = model.layers.find((layer) => layer.parameter_count);
  const shape = first?.parameter_shapes.weight ?? [];
  return (
    first && {
      layer: first.name,
      index: shape.map((side, axis) => (axis ? Math.floor(side / 2) : 0)),
    }
  );
}

/** @param {AbortSignal} until */
export function phasesTab(until) {
  const element = h("div", { class: "stack" });
  const { source, view } = store.state;
  let [place, example] = [0, 0];
  /** @type {any} */
  let step;

  async function fetchStep() {
    const { model, step: at, training } = store.state;
    if (training || until.aborted) return;
    const { settings } = run.state;
    example = Math.min(example, settings.batch_size - 1);
    const weight = chosenWeight();
    const body = { ...settings, step: at, example, weight, encoding: "float32" };
    step = { ...(await ask({ path: `/models/${model.id}/next-step`, body })), place: weight };
    if (until.aborted || model.id !== store.state.model.id) return;
    const sample = {
      dataset: String(model.dataset),
      split: "train",
      index: step.batch.indices[example],
    };
    store.set({ source: { sample } });
    store.set({ trace: byLayer({ ...step, label: model.classes?.[step.target] }, store.state) });
    render();
  }
  const refresh = newestWins(fetchStep, (error) => showFailure(element, error));

  function thumbnails() {
    const { model } = store.state;
    const { inputs, labels, predictions } = step.batch;
    return range(inputs.shape[0]).map((i) => {
      const name = `Example ${i}: ${model.classes?.[labels[i]]}${labels[i] === predictions[i] ? "" : ", misread"}`;
      const onclick = () => {
        example = i;
        refresh();
      };
      const attributes = {
        type: "button",
        "aria-label": name,
        title: name,
        "aria-pressed": i === example,
        "data-key": i,
      };
      return h(
        "button",
        { ...attributes, onclick },
        takesPictures(model) ? pictureOf(row(inputs, i)) : i,
      );
    });
  }

  function render() {
    const phases = phasesOf(store.state.model, step);
    place = Math.min(place, phases.length - 1);
    const [phase, isLast] = [phases[place], place === phases.length - 1];
    /** @param {number} to */
    const go = (to) => () => {
      place = to;
      render();
    };
    const takeStep = () => {
      place = 0;
      train(1);
    };
    store.set({ view: phase.view });
    light(phase);
    fill(
      element,
      h(
        "div",
        { class: "row tight controls" },
        button("Back", go(place - 1), { disabled: place === 0 }),
        button(isLast ? "Take this step" : "Next", isLast ? takeStep : go(place + 1), {
          class: "primary",
          "data-key": "onward",
        }),
        h("progress", { max: phases.length - 1, value: place, "aria-label": "Phases" }),
        !isLast && button("Skip to the update", go(phases.length - 1), { class: "link" }),
      ),
      section(
        `Step ${count(step.step + 1)}: ${phase.title}`,
        h("p", { class: "phase-text", "aria-live": "polite" }, phase.text),
      ),
      isLast
        ? weightUpdate(step.place, step.weight, run.state.settings, example)
        : h("div", { class: "thumbnails" }, thumbnails()),
      !isLast && note("Nothing changes until you take the step, and then it is exactly this one."),
    );
  }

  store.set({ walking: true });
  store.watch(["model", "step", "selection", "training"], refresh, until);
  until.addEventListener("abort", () => {
    light(null);
    const stillSuits = !source.sample || source.sample.dataset === store.state.model.dataset;
    store.set({ walking: false, view, ...(stillSuits && { source }) });
  });
  return element;
}
