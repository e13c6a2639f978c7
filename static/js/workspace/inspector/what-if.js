/** The What if tab: silence a channel, edit weights or move the input, and see what changes. */

import { button, checkbox, slider } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { probability } from "../../lib/format.js";
import { formula, note, section, table } from "../../lib/prose.js";
import { sceneCall } from "../calls.js";
import { INPUT } from "../layers.js";
import { NO_WHAT_IFS, store } from "../state.js";
import { live, together } from "./live.js";
import { weightEditor } from "./weight-editor.js";

/** @import { Part } from "./live.js" */
/** @import { State, Transform } from "../state.js" */

/** @param {AbortSignal} until */
function silencer(until) {
  const element = h("div", { class: "row spread controls" });
  /** @param {State} state */
  function render({ selection, silence, overwrite, transform }) {
    const { layer, unit } = selection ?? { layer: INPUT, unit: [] };
    const others = silence.filter((each) => each.layer !== layer || each.channel !== unit[0]);
    const toggle = checkbox(
      `Silence ${layer}[${unit[0]}]`,
      others.length < silence.length,
      (checked) =>
        store.set({ silence: checked ? [...others, { layer, channel: unit[0] }] : others }),
    );
    const disabled = silence.length + overwrite.length + Object.keys(transform).length === 0;
    fill(
      element,
      layer !== INPUT && toggle,
      button("Undo all", () => store.set(NO_WHAT_IFS), { disabled }),
    );
  }
  store.watch(["selection", "silence", "overwrite", "transform"], render, until);
  return element;
}

/** @param {AbortSignal} until */
function mover(until) {
  const { input_shape, layers } = store.state.model;
  if (layers.some(({ wiring }) => wiring === "lookup")) return null; // words cannot be a little off
  const [, rows, columns, more] = input_shape;
  /** @param {number} side */
  const shift = (side) => ({
    min: -Math.ceil(side / 3),
    max: Math.ceil(side / 3),
    step: 1,
    value: 0,
  });
  /** @type {[keyof Transform, string, Parameters<typeof slider>[1]][]} */
  const all = [
    ["right", "Right", shift(columns)],
    ["down", "Down", shift(rows)],
    ["degrees", "Rotate", { min: -180, max: 180, step: 5, value: 0, unit: "°" }],
    ["scale", "Scale", { min: 0.4, max: 2, step: 0.05, value: 1, unit: "×" }],
    ["noise", "Noise", { min: 0, max: 1, step: 0.02, value: 0 }],
  ];
  const sliders = (columns && !more ? all : all.slice(-1)).map(([key, label, range]) => {
    const control = slider(label, range, (value) => {
      const { [key]: _, ...others } = store.state.transform;
      store.set({ transform: value === range.value ? others : { ...others, [key]: value } });
    });
    store.watch(
      ["transform"],
      ({ transform }) => control.show(transform[key] ?? range.value),
      until,
    );
    return control.element;
  });
  return h("div", { class: "controls" }, section("Change the input", h("div", {}, sliders)));
}

/** @param {AbortSignal} until */
const effects = (until) =>
  live(
    until,
    [],
    (subject) => ({ compared: sceneCall(subject, "compare") }),
    (_, { compared: { before, after, changes } }) => {
      /** @param {import("../../lib/types.js").Prediction} prediction */
      const verdict = ({ label, probabilities, index }) =>
        `${label} (${probability(probabilities[index])})`;
      const rows = changes.map((/** @type {{name: string, change: number}} */ { name, change }) => [
        name,
        h(
          "span",
          { class: "track" },
          h("i", { style: { width: `${Math.min(100, (100 * change) / Math.SQRT2)}%` } }),
        ),
        change.toFixed(2),
      ]);
      return section(
        "How much each layer changes",
        before && formula(verdict(before), " → ", h("b", {}, verdict(after))),
        table([], rows),
        note(
          "The distance between the new values and the old, over the larger one’s length. The stored model is never changed.",
        ),
      );
    },
  );

/**
 * @param {AbortSignal} until
 * @returns {Part}
 */
export function whatIfTab(until) {
  const controls = h("div", { class: "stack" }, silencer(until), weightEditor(until), mover(until));
  return together({ element: controls, calls: () => [] }, effects(until));
}
