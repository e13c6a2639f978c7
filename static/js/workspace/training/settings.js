/** The Settings tab. Changes apply from the next step, even while training. */

import { checkbox, dropdown, numberField } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { section } from "../../lib/prose.js";
import { LOSSES } from "../objective.js";
import { store } from "../state.js";
import { run } from "./run.js";

/** @import { Settings } from "../../lib/types.js" */
/** @typedef {[string, string][]} Choices */

/** @type {Choices} */
const OPTIMISERS = [
  ["sgd", "SGD"],
  ["momentum", "Momentum"],
  ["adam", "Adam"],
];
/** @type {Choices} */
const AUGMENTATIONS = [
  ["0", "None"],
  ["0.5", "Gentle"],
  ["1", "Moderate"],
  ["2", "Strong"],
];
/** @type {Choices} */
const PACES = [
  ["0", "Full speed"],
  ["50", "50 steps a second"],
  ["10", "10 steps a second"],
];
/** @type {Choices} */
const INITIALISATIONS = [
  ["he", "He"],
  ["xavier", "Xavier"],
  ["small", "Small"],
  ["large", "Large"],
  ["zeros", "Zeros"],
];

/** @param {Partial<Settings>} changes */
const change = (changes) => run.set({ settings: { ...run.state.settings, ...changes } });

/**
 * @param {{seed: number, initialisation: string}} start
 * @param {(changes: object) => void} update
 */
export const startFields = ({ seed, initialisation }, update) => [
  dropdown("Initialisation", INITIALISATIONS, initialisation, (value) =>
    update({ initialisation: value }),
  ),
  numberField("Seed", seed, { min: 0, max: 1e9 }, (value) => update({ seed: value })),
];

function fields() {
  const { settings, pace, start } = run.state;
  const { model } = store.state;
  const strength = String(settings.augmentation);
  /** @type {Choices} */
  const strengths = AUGMENTATIONS.some(([value]) => value === strength)
    ? AUGMENTATIONS
    : [...AUGMENTATIONS, [strength, strength]];
  const freezers = model.layers
    .filter((layer) => layer.parameter_count)
    .map(({ name }) =>
      checkbox(name, settings.frozen.includes(name), (checked) => {
        const others = run.state.settings.frozen.filter((each) => each !== name);
        change({ frozen: checked ? [...others, name] : others });
      }),
    );
  const any = { min: 0, step: "any" };
  return [
    h(
      "div",
      { class: "form" },
      dropdown("Optimiser", OPTIMISERS, settings.optimizer, (optimizer) => change({ optimizer })),
      numberField("Learning rate", settings.learning_rate, any, (learning_rate) =>
        change({ learning_rate }),
      ),
      numberField("Batch size", settings.batch_size, { min: 1, max: 4096 }, (batch_size) =>
        change({ batch_size }),
      ),
      dropdown("Training loss", LOSSES, settings.loss, (loss) => change({ loss })),
      numberField("Weight decay", settings.weight_decay, any, (weight_decay) =>
        change({ weight_decay }),
      ),
      model.input_shape.length === 3 &&
        dropdown("Augmentation", strengths, strength, (value) =>
          change({ augmentation: Number(value) }),
        ),
      numberField(
        "Training examples",
        settings.train_examples,
        { min: 1, required: false, placeholder: "all" },
        (train_examples) => change({ train_examples }),
      ),
      dropdown("Pace", PACES, String(pace), (value) => run.set({ pace: Number(value) })),
    ),
    section("Frozen layers", h("div", { class: "row wrap" }, freezers)),
    section(
      "When starting from scratch",
      h(
        "div",
        { class: "form" },
        startFields(start, (changes) => run.set({ start: { ...run.state.start, ...changes } })),
      ),
    ),
  ];
}

/** @param {AbortSignal} until */
export function settingsTab(until) {
  const element = h("div", { class: "stack" });
  let shownFor = "";
  store.watch(
    ["model"],
    ({ model }) => {
      if (model.id !== shownFor) fill(element, fields());
      shownFor = model.id;
    },
    until,
  );
  return element;
}
