/** For a model that reads: type a sentence, and see which words each filter picked. */

import { cellColours } from "../../figures/palettes.js";
import { button } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { counted, show } from "../../lib/format.js";
import { note, table } from "../../lib/prose.js";
import { argmax, largestMagnitude, range, sizeOf } from "../../lib/tensor.js";
import { theme } from "../../lib/theme.js";
import { INPUT, sourceOf } from "../layers.js";
import { select, store } from "../state.js";
import { currentWords, UNKNOWN_WORD, wordsUnder } from "./words.js";

/** @import { Source, State, Trace } from "../state.js" */

const PICKS_AT_FIRST = 5;
let showsEveryPick = false;

/**
 * @param {State} state
 * @param {Trace} trace
 */
function sentence(state, trace) {
  const { reach, heat } = state;
  const [numbers, field] = [trace.activations[INPUT].data, reach?.layers[INPUT]?.data];
  const words = currentWords(state).map((word, place) => {
    const isUnknown = numbers[place] === UNKNOWN_WORD;
    return button(word, () => select({ layer: INPUT, unit: [0, place] }), {
      class: `${field?.[place] ? "chosen" : ""} ${isUnknown ? "unknown" : ""}`,
      title: isUnknown ? "Not in the vocabulary" : `Word number ${numbers[place]}`,
      "data-key": `word ${place}`,
      style: heat ? cellColours("gradients", heat.data[place], largestMagnitude(heat.data)) : {},
    });
  });
  return [words, Boolean(trace.unread) && note(`and ${counted(trace.unread ?? 0, "word")} unread`)];
}

/**
 * The class that a filter speaks for, where the scores read the filters' peaks directly.
 * @param {State} state
 * @param {number} filters
 * @param {number} filter
 */
function leaning({ model, trace }, filters, filter) {
  const [first, ...others] = model.layers.filter(
    ({ wiring, window, parameter_count }) => wiring === "mixing" && !window && parameter_count,
  );
  const weight = first && !others.length && trace?.parameters[first.name]?.weight;
  if (!weight || weight.shape[1] !== filters) return "";
  return model.classes?.[
    argmax(range(weight.shape[0]).map((unit) => weight.data[unit * filters + filter]))
  ];
}

/**
 * A maximum over time has one winner for each filter: the words that matched it best.
 * @param {State} state
 * @param {Trace} trace
 */
function picks(state, trace) {
  const { model, selection } = state;
  const peak = model.layers.find(
    ({ rule, output_shape }) => rule === "maximum" && sizeOf(output_shape.slice(1)) === 1,
  );
  const [values, winners] = [trace.activations, trace.selections].map(
    (each) => peak && each[peak.name]?.data,
  );
  if (!peak || !values || !winners || trace.blank) return null;
  const source = sourceOf(model, peak);
  const strongest = range(values.length).sort((a, b) => values[b] - values[a]);
  const listed = showsEveryPick ? strongest : strongest.slice(0, PICKS_AT_FIRST);
  const rows = listed.map((filter) => {
    const words =
      values[filter] > 0
        ? wordsUnder(state, source, winners[filter]) || "(past the end)"
        : "(nothing)";
    const open = () => select({ layer: source.name, unit: [filter, winners[filter]] });
    return [
      [
        h("span", { class: "note number" }, filter),
        button(words, open, { class: "link", "data-key": `filter ${filter}` }),
      ],
      show(values[filter], 2),
      leaning(state, values.length, filter),
    ];
  });
  const toggle = () => {
    showsEveryPick = !showsEveryPick;
    showText();
  };
  const chosen = selection?.layer === source.name ? listed.indexOf(selection.unit[0]) : -1;
  return [
    h(
      "div",
      { class: "row spread" },
      h("h3", {}, "What each filter picked"),
      button(showsEveryPick ? "Fewer" : `All ${values.length}`, toggle, {
        class: "link controls",
        "data-key": "picks",
      }),
    ),
    table(["filter, words", "peak", "favours"], rows, { chosen }),
  ];
}

function showText() {
  const { state } = store;
  if (state.model.preparation.kind !== "text" || !state.trace) return fill(byId("picks"));
  fill(byId("words"), sentence(state, state.trace));
  fill(byId("picks"), picks(state, state.trace));
}

export function mountText() {
  const field = byId("sentence");
  field.addEventListener("input", () => {
    /** @type {Source} */
    const source = { text: field.value };
    store.set({ source });
  });
  store.watch(["source"], ({ source }) => {
    const { text = "" } = source;
    if (field.value !== text) field.value = text;
  });
  store.watch(["trace", "reach", "heat", "selection"], showText);
  theme.watch(["dark"], showText);
}
