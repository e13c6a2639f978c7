/** The tiny ECE 417 network, which one lesson runs forwards and the next backwards. */

import { ask } from "../lib/api.js";
import { range, unravel } from "../lib/tensor.js";
import { ArrayEditor } from "./kit/array-editor.js";
import { choiceField, numberField, switchField } from "./kit/fields.js";
import { fitButton } from "./kit/fitting.js";
import { experiment } from "./kit/stage.js";

/** @import { Tensor } from "../lib/types.js" */
/** @import { State } from "./kit/state.js" */

// biome-ignore format: each matrix reads best on one line
export const NETWORK = {
  x1: [[[0, 0, 2, 1, 0], [0, 1, 3, 0, 1], [1, 0, 2, 0, 0], [0, 0, 3, 0, 0], [0, 0, 3, 0, 1]]],
  x2: [[[1, 1, 0, 0, 0], [2, 2, 3, 3, 2], [0, 0, 1, 1, 0], [0, 0, 1, 0, 1], [0, 1, 0, 0, 0]]],
  target1: 0,
  target2: 1,
  u: [[[[1, -1], [2, -1]]], [[[1, 1], [-1, -2]]]],
  v: [[0.2, -0.1, 0.1, 0.1, -0.1, 0.1, 0.2, -0.2], [-0.1, 0.1, 0.2, -0.1, 0.2, 0.2, -0.1, 0.1]],
  pool: 2,
  flip: true,
};

/**
 * @param {State} state
 * @param {number[]} examples Which of the two, counting from 1.
 * @param {object} [more]
 */
export const run = (state, examples, more) =>
  experiment("convnet", {
    examples: examples.map((n) => ({ input: state[`x${n}`], target: state[`target${n}`] })),
    u: state.u,
    v: state.v,
    pool: state.pool,
    flip: state.flip,
    ...more,
  });

/** @param {number} slice */
export const ofFilter = (slice) => `k = ${slice}`;

export const pictureEditor = (key = "x1", caption = "Picture x") =>
  new ArrayEditor(key, caption, { rank: 3, downwards: true });

export const filterEditor = () => new ArrayEditor("u", "Filters u", { rank: 4 });

/** V needs a column for each feature, and the picture, filters and pooling decide how many. */
export const matrixFitter = () =>
  fitButton("v", "V", async (state) => {
    const { examples } = await ask(run(state, [1], { v: undefined }));
    return [state.v.length, examples[0].y.data.length];
  });

export function matrixEditor() {
  const editor = new ArrayEditor("v", "Weights V", { rank: 2 });
  editor.element.append(matrixFitter());
  return editor;
}

export const targetField = (key = "target1", label = "Target class") =>
  numberField(key, label, { most: 99 });

export const layerFields = () => [
  numberField("pool", "Pooling window", { most: 20 }),
  switchField("flip", "Flip the filters, as the lecture does"),
];

export const lossField = () =>
  choiceField("loss", "Loss", [
    ["cross_entropy", "Cross-entropy"],
    ["squared_error", "Squared error"],
  ]);

/**
 * The activations that met each fate, as marks.
 * @param {Tensor} fates
 * @param {string[]} names
 */
export const fateMarks = ({ data }, names) =>
  Object.fromEntries(
    ["won", "blocked", "unread"].map((fate) => [
      fate,
      range(data.length).filter((cell) => names[data[cell]] === fate),
    ]),
  );

/**
 * Marks that open a gap between one pooling window and the next.
 * @param {Tensor} a
 * @param {number} pool
 */
export function windowGaps({ shape, data }, pool) {
  /** @param {number} axis */
  const startsAlong = (axis) =>
    range(data.length).filter((cell) => {
      const place = unravel(cell, shape)[axis];
      return place > 0 && place % pool === 0;
    });
  return { "gap-above": startsAlong(1), "gap-before": startsAlong(2) };
}

export const FATE_WORDS = { won: "won its window", blocked: "won, but blocked by ReLU" };

/**
 * The feature whose pooling window holds an activation, or −1 if none does.
 * @param {number} cell
 * @param {{a: Tensor, y: Tensor}} example
 * @param {number} pool
 */
export function featureOf(cell, { a, y }, pool) {
  const [[, height, width], [, rows, columns]] = [a.shape, y.shape];
  const row = Math.floor((Math.floor(cell / width) % height) / pool);
  const column = Math.floor((cell % width) / pool);
  const map = Math.floor(cell / (height * width));
  return row < rows && column < columns ? (map * rows + row) * columns + column : -1;
}

/**
 * The activation that won a feature's window.
 * @param {number} feature
 * @param {{a: Tensor, y: Tensor, selection: Tensor}} example
 */
export const winnerOf = (feature, { a, y, selection }) =>
  Math.floor((feature * y.shape[0]) / y.data.length) * (a.data.length / a.shape[0]) +
  selection.data[feature];

/**
 * The first layer alone, whose working says which pixel each weight meets at each stop.
 * @param {State} state
 */
export const firstLayer = ({ x1, u, flip }) =>
  experiment("conv", { input: x1, kernel: u, flip, channels: true });

/** Both lessons keep the same keys, so that a link carries the numbers from one to the other. */
export const SHARED = { ...NETWORK, loss: "cross_entropy", rate: 0.1 };
