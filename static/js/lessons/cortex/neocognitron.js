/** The Neocognitron at work, and its test on shifted letters. */

import { figure, mapsFigure } from "../../figures/figure.js";
import { button } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { range, reshaped, sum } from "../../lib/tensor.js";
import { within } from "../kit/arrays.js";
import { meter } from "../kit/chart.js";
import { choiceField, line, rangeField } from "../kit/fields.js";
import { experiment, slot, stage } from "../kit/stage.js";
import { store } from "../kit/state.js";

/** @import { Tensor } from "../../lib/types.js" */
/** @import { State } from "../kit/state.js" */

const REACH = 5;
const alphabets = () =>
  choiceField("alphabet", "Letters", [
    ["TLXZH", "T L X Z H"],
    ["ENOUY", "E N O U Y"],
  ]);

/** @param {State} state */
const shownLetters = ({ alphabet, shown }) => [...alphabet].slice(0, shown);

/** @param {State} state */
const letterOf = ({ alphabet, letter }) => alphabet[within(letter, alphabet.length)];

/** @param {number} cell */
function toggle(cell) {
  const { toggled } = store.state;
  const without = toggled.filter((/** @type {number} */ each) => each !== cell);
  store.set({ toggled: without.length < toggled.length ? without : [...toggled, cell] });
}

/**
 * A layer's planes, in a block about as tall as the input.
 * @param {string} caption
 * @param {Tensor} planes
 */
function block(caption, planes) {
  const down = Math.min(planes.shape[0], 5);
  return mapsFigure(caption, planes, { side: 38, across: Math.ceil(planes.shape[0] / down) });
}

export function selfOrganising() {
  const [input, layers] = [slot(), slot("beside layers")];
  // Arrow keys only move the cursor; a click or the space bar inverts the cell under it.
  const invert = () => store.state.cursor !== null && toggle(store.state.cursor);
  input.addEventListener("click", ({ target }) => target instanceof HTMLCanvasElement && invert());
  input.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    invert();
  });
  const next = () => store.set({ letter: (store.state.letter + 1) % 5, toggled: [] });
  stage("neocognitron", {
    controls: [
      line(alphabets(), rangeField("shown", "Letters shown", { min: 1, max: 5 })),
      line(
        button("Test the next letter", next),
        rangeField("right", "Right", { min: -REACH, max: REACH }),
        rangeField("down", "Down", { min: -REACH, max: REACH }),
      ),
    ],
    view: [input, layers],
    calls: (state) => [
      experiment("neocognitron", {
        letters: shownLetters(state),
        letter: letterOf(state),
        right: state.right,
        down: state.down,
        toggled: state.toggled,
      }),
    ],
    redrawOn: ["cursor"],
    draw([answer], state) {
      const { C3: last, ...hidden } = answer.layers;
      const pick = (/** @type {number} */ cursor) => store.set({ cursor });
      const look = { side: 189, limit: 1, chosen: state.cursor ?? undefined, pick };
      fill(input, mapsFigure("Input", answer.input, { ...look, palette: "ink" }));
      const names = answer.names.map((/** @type {string[]} */ each) => each.join("/") || "?");
      const meters = range(names.length).map((cell) =>
        meter(names[cell], last.data[cell], last.data[cell].toFixed(2)),
      );
      fill(
        layers,
        block("S1's weights", answer.features),
        Object.entries(hidden).map(([name, planes]) => block(name, planes)),
        figure("C3", h("div", { class: "bars meters" }, meters)),
      );
      const isNew = !shownLetters(state).includes(letterOf(state));
      fill(
        byId("recognition"),
        answer.winner < 0
          ? h("b", {}, "No cell answers.")
          : ["The cell for ", h("b", {}, names[answer.winner]), " answers most."],
        isNew && ` It has never been shown ${letterOf(state)}.`,
      );
    },
  });
}

export function everyShift() {
  const maps = slot("beside");
  const methods = { neocognitron: "Neocognitron", templates: "Nearest picture" };
  stage("shifts", {
    controls: line(alphabets()),
    view: maps,
    calls: ({ alphabet }) => [experiment("neocognitron/shifts", { letters: [...alphabet] })],
    draw([shares]) {
      const each = Object.entries(methods).map(([method, name]) => {
        const { data } = shares[method];
        const made = mapsFigure(name, reshaped(shares[method]), {
          side: 176,
          limit: 1,
          signed: false,
        });
        made.append(h("b", {}, `${percent(sum(data) / data.length)} recognised`));
        return made;
      });
      fill(maps, each);
    },
  });
}
