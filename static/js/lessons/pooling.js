/** Pooling and invariance. */

import { mapsFigure } from "../figures/figure.js";
import { byId, fill } from "../lib/dom.js";
import { counted, show } from "../lib/format.js";
import { nested, range, sum } from "../lib/tensor.js";
import { FOUR_BY_FOUR } from "./examples.js";
import { ArrayEditor } from "./kit/array-editor.js";
import { inCell, listAt, markKey, numbers, sign } from "./kit/cells.js";
import { chart, marker, zip } from "./kit/chart.js";
import { choiceField, line, numberField, presets, rangeField } from "./kit/fields.js";
import { deltaEditor } from "./kit/fitting.js";
import { added, evaluate, fraction, term } from "./kit/maths.js";
import { question } from "./kit/question.js";
import { experiment, slot, stage } from "./kit/stage.js";
import { begin } from "./kit/state.js";
import { Stepper } from "./kit/stepper.js";

/** @import { State } from "./kit/state.js" */

// biome-ignore format: a small matrix reads best on one line
const EXAMPLES = {
  "Ye's 4×4": { input: FOUR_BY_FOUR, size: 2, stride: 2, padding: 0 },
  Ties: { input: [[0, 0, 0, 5], [0, 0, 5, 2], [0, 0, 7, 1], [3, 0, 4, 2]], size: 2, stride: 2, padding: 0 },
  Overlapping: { input: FOUR_BY_FOUR, size: 3, stride: 1, padding: 0 },
};
/** @type {Record<string, {name: string, style: string}>} */
const MODES = {
  none: { name: "No pooling", style: "faint" },
  max: { name: "Max pooling", style: "second" },
  avg: { name: "Average pooling", style: "first" },
};
/** @type {Record<string, string>} */
const UNITS = {
  shift: "pixels to the right",
  scale: "per cent smaller",
  slant: "degrees of slant",
};

begin({
  ...EXAMPLES["Ye's 4×4"],
  mode: "max",
  stop: 0,
  delta: nested({ shape: [2, 2], data: [1, 2, 3, 4] }),
  kind: "shift",
  level: 1,
  pool: 4,
  digit: 0,
});

/**
 * @param {State} state
 * @param {object} [more]
 */
const pool = ({ input, size, stride, padding, mode }, more) =>
  experiment("pool", { input, kernel: size, stride, padding, mode, ...more });

/** @param {State} state */
const curves = ({ kind, pool }) => experiment("tolerance", { kind, pool });

/**
 * In each window, the cells that hold its maximum. The first of them wins.
 * @param {any} worked
 */
const contenders = ({ windows, largest }) =>
  range(largest ? windows.shape[0] : 0).map((stop) =>
    listAt(windows, stop).filter((_, tap) => largest.data[stop * windows.shape[1] + tap]),
  );

function winners() {
  const input = new ArrayEditor("input", "Input", { rank: 2 });
  const [stepper, result, key] = [new Stepper("stop", "window"), slot(), slot("whole")];
  stage("pool", {
    controls: [
      line(
        choiceField("mode", "Keep", [
          ["max", "The largest"],
          ["avg", "The average"],
        ]),
        presets("Examples", EXAMPLES),
        stepper.element,
      ),
      line(
        numberField("size", "Window", { most: 20 }),
        numberField("stride", "Stride", { most: 20 }),
        numberField("padding", "Padding", { most: 5 }),
      ),
    ],
    view: [input.element, sign("→"), result, key],
    calls: (state) => [pool(state)],
    redrawOn: ["stop"],
    draw([worked], { mode, padding }) {
      const { output, windows, unread } = worked;
      const [stop, isMax] = [stepper.among(output.data.length), mode === "max"];
      const best = contenders(worked);
      const [won, tied] = [best.map(([first]) => first), best.flatMap(([, ...rest]) => rest)];
      input.pad(padding, isMax ? -Infinity : 0);
      input.mark({ lit: listAt(windows, stop), won, tied, unread: unread.data });
      fill(result, numbers("Output", output, { marks: { lit: [stop] }, pick: stepper.choose }));
      fill(
        key,
        markKey({
          lit: "this window",
          won: isMax && "winner",
          tied: tied.length > 0 && "tied, but later",
          unread: unread.data.length > 0 && "in no window",
        }),
      );
      // JSON has no −∞, so a max pool's padding arrives as null.
      const values = listAt(worked.patches, stop).map((value) => value ?? -Infinity);
      const working = isMax
        ? `max(${values.map(inCell).join(", ")})`
        : fraction(added(values.map(term)), values.length);
      evaluate("pooled", working, output.data[stop]);
      const ties = best.filter((cells) => cells.length > 1).length;
      fill(byId("ties"), ties > 0 && `There is a tie in ${counted(ties, "window")}.`);
    },
  });
}

function goingBack() {
  const delta = deltaEditor("Arriving δ", pool);
  const result = slot();
  stage("back", {
    view: [result, sign("←"), delta],
    calls: (state) => [pool(state, { output_gradient: state.delta })],
    draw([{ input_gradient: gradient, selection }], state) {
      const marks = { won: selection?.data ?? [] };
      fill(result, numbers("The input's gradient", gradient, { palette: "gradients", marks }));
      const [arrived, left] = [sum(state.delta.flat()), sum(gradient.data)];
      fill(byId("totals"), `In all, ${show(arrived)} arrives and ${show(left)} reaches the input.`);
    },
  });
}

function tolerance() {
  const [pictures, measured] = [slot("beside"), slot()];
  stage("tolerance", {
    controls: line(
      choiceField("kind", "Disturbance", [
        ["shift", "Shift"],
        ["scale", "Scale"],
        ["slant", "Slant"],
      ]),
      rangeField("level", "How much", { min: 0, max: 6 }),
      rangeField("pool", "Pooling window", { min: 2, max: 8 }),
      rangeField("digit", "Test example", { min: 0, max: 19 }),
    ),
    view: [pictures, measured],
    calls: (state) => [
      curves(state),
      experiment("tolerance/digit", {
        kind: state.kind,
        pool: state.pool,
        level: state.level,
        index: state.digit,
        encoding: "int8",
      }),
    ],
    draw([{ digits, amounts, changes }, one], { kind, level }) {
      fill(
        pictures,
        mapsFigure("Before, after", one.pictures, { side: 116, palette: "ink" }),
        Object.entries(MODES).map(([mode, { name }]) => {
          const made = mapsFigure(name, one.maps[mode], { side: 116 });
          made.append(`change ${one.changes[mode].toFixed(2)}`);
          return made;
        }),
      );
      const lines = Object.entries(MODES).map(([mode, look]) => ({
        points: zip(amounts, changes[mode]),
        ...look,
      }));
      fill(
        measured,
        chart(`Mean change over ${digits} test digits`, {
          x: { name: UNITS[kind], range: [0, amounts.at(-1)] },
          y: { range: [0, 1.4] },
          lines: [marker(amounts[level]), ...lines],
          height: 230,
        }),
      );
    },
  });
}

winners();
goingBack();
tolerance();

const ASKED = { kind: "shift", level: 1, pool: 2 };
question("question", {
  calls: [curves(ASKED)],
  solve([{ changes }]) {
    const [pooled, plain] = [changes.max[ASKED.level], changes.none[ASKED.level]];
    return {
      answer: pooled === 0 ? "not at all" : pooled < plain ? "less" : "as much",
      why:
        `They change by ${show(pooled, 2)} with pooling and ${show(plain, 2)} without. ` +
        "Half the cells have crossed into another window.",
    };
  },
  shown: { stage: "tolerance", state: ASKED },
});
