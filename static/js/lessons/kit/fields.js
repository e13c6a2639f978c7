/** The workspace's controls, each tied to one key of the lesson's state. */

import { button, checkbox, dropdown, segmented, slider } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { readNumber, Unreadable } from "./array-text.js";
import { complain } from "./stage.js";
import { same, store } from "./state.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { State } from "./state.js" */

/** @param {string} key */
const setter = (key) => (/** @type {unknown} */ value) => store.set({ [key]: value });

/**
 * Call `show` with a key's value, now and whenever it changes.
 * @param {string} key
 * @param {(value: any) => void} show
 */
const follow = (key, show) => store.watch([key], (state) => show(state[key]));

/** Where a message about one field appears. */
export const problemPlace = () => h("p", { class: "problem", role: "alert" });

/**
 * Run `read`. If the text is unreadable, say why beside the field, and leave the text alone.
 * @param {HTMLElement} field
 * @param {HTMLElement} problem
 * @param {() => void} read
 */
export function attempt(field, problem, read) {
  try {
    read();
    field.ariaInvalid = null;
    complain(problem);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    field.ariaInvalid = "true";
    complain(problem, error.message);
  }
}

/**
 * @param {string} key
 * @param {string} label
 * @param {{most: number}} [whole] For a whole number, which gets arrows to step it.
 */
export function numberField(key, label, whole) {
  const input = h("input", whole ? { type: "number", min: 0, max: whole.most } : { type: "text" });
  const problem = problemPlace();
  let typed = Number.NaN;
  input.addEventListener("input", () =>
    attempt(input, problem, () => {
      const value = readNumber(input.value);
      if (whole && !(Number.isInteger(value) && value <= whole.most))
        throw new Unreadable(`give a whole number, at most ${whole.most}.`);
      typed = value;
      store.set({ [key]: value });
    }),
  );
  follow(key, (value) => {
    if (value !== typed) attempt(input, problem, () => Object.assign(input, { value }));
    typed = value;
  });
  const field = h("label", { class: "field" }, h("span", {}, label), input);
  return h("div", { class: "entry" }, field, problem);
}

/**
 * @param {string} key
 * @param {string} label
 * @param {{min: number, max: number, step?: number, unit?: string}} range
 */
export function rangeField(key, label, { step = 1, ...range }) {
  const control = slider(label, { ...range, step, value: store.state[key] }, setter(key));
  follow(key, control.show);
  return control.element;
}

/**
 * @param {string} key
 * @param {string} label
 */
export function switchField(key, label) {
  const element = checkbox(label, store.state[key], setter(key));
  follow(key, (checked) => Object.assign(element.control ?? {}, { checked }));
  return element;
}

/**
 * @param {string} key
 * @param {string} label
 * @param {[value: unknown, text: string][]} choices
 */
export function choiceField(key, label, choices) {
  return presets(
    label,
    Object.fromEntries(choices.map(([value, text]) => [text, { [key]: value }])),
  );
}

/**
 * @param {string} key
 * @param {string} label
 * @param {string[]} names
 */
export function menuField(key, label, names) {
  const choices = names.map((name) => /** @type {[string, string]} */ ([name, name]));
  const element = dropdown(label, choices, store.state[key], setter(key));
  follow(key, (value) => Object.assign(element.control ?? {}, { value }));
  return element;
}

/**
 * Buttons that each set several keys. The one that matches the state is pressed.
 * @param {string} label
 * @param {Record<string, State>} settings By name.
 */
export function presets(label, settings) {
  const names = Object.keys(settings);
  const control = segmented(label, Object.fromEntries(names.map((name) => [name, name])), (name) =>
    store.set(structuredClone(settings[name])),
  );
  store.watch(Object.values(settings).flatMap(Object.keys), (state) => {
    /** @param {string} name */
    const holds = (name) =>
      Object.entries(settings[name]).every(([key, value]) => same(state[key], value));
    control.show(names.find(holds) ?? null);
  });
  return h("div", { class: "field" }, h("span", { "aria-hidden": true }, label), control.element);
}

/**
 * A button that moves to the next random seed.
 * @param {string} label
 */
export const reseed = (label) => button(label, () => store.set({ seed: store.state.seed + 1 }));

/**
 * One line of a figure's controls.
 * @param {...Children} controls
 */
export const line = (...controls) => h("div", { class: "wrapping" }, ...controls);
