/** Channels, filters, dimensions. */

import { figure, mapsFigure, pictureOf } from "../figures/figure.js";
import { fill, h } from "../lib/dom.js";
import { count, showShape } from "../lib/format.js";
import { largestMagnitude, range, reshaped, row, sizeOf } from "../lib/tensor.js";
import { FOUR_BY_FOUR } from "./examples.js";
import { ArrayEditor } from "./kit/array-editor.js";
import { listAt, numbers, sign } from "./kit/cells.js";
import { line, menuField, presets } from "./kit/fields.js";
import { added, evaluate, products, term } from "./kit/maths.js";
import { question } from "./kit/question.js";
import { above, experiment, slot, stage } from "./kit/stage.js";
import { begin } from "./kit/state.js";
import { Stepper } from "./kit/stepper.js";

const COLOURS = ["red", "green", "blue"];
// biome-ignore format: each slice reads best on one line
const TINY = {
  picture: [
    [[3, 3, 0], [3, 2, 0], [1, 0, 0]],
    [[0, 1, 2], [1, 2, 1], [2, 1, 0]],
    [[0, 0, 1], [0, 1, 3], [1, 3, 3]],
  ],
  filters: [
    [[[1, 1], [1, 1]], [[0, 0], [0, 1]], [[-1, -1], [-1, -1]]],
    [[[1, -1], [1, -1]], [[1, -1], [1, -1]], [[1, -1], [1, -1]]],
  ],
  biases: [1, 0],
};
// biome-ignore format: each slice reads best on one line
const VOLUME = [
  [[1, 0, 2], [0, 3, 1], [2, 1, 0]],
  [[2, 1, 2], [1, 4, 0], [0, 1, 3]],
  [[0, 2, 1], [3, 1, 1], [1, 0, 2]],
];
// biome-ignore format: each array reads best on one line
const AXES = {
  "1-D": { input: [1, 3, 4, 2, 0, 1, 5], kernel: [1, 0, -1] },
  "3-D": { input: VOLUME, kernel: [[[1, 0], [0, 1]], [[-1, 0], [0, 2]]] },
  "1-D kernel, 2-D input": { input: FOUR_BY_FOUR, kernel: [1, -1] },
  "2-D kernel, 3-D input": { input: VOLUME, kernel: [[1, 0], [0, -1]] },
};
/** @type {(weights: number[], shape?: number[]) => {mix: number[][][]}} */
const perChannel = (weights, shape = [1]) => ({
  mix: weights.map((weight) => [shape.map((each) => each * weight + 0)]),
});
const MIXES = {
  "Warm against cool": perChannel([1, 0, -1]),
  "Red against green": perChannel([1, -1, 0]),
  Brightness: perChannel([0.3, 0.59, 0.11]),
  "Edges in any colour": perChannel([1, 1, 1], [-1, 0, 1]),
};

begin(
  { ...TINY, cell: 0, photo: "astronaut", ...MIXES["Warm against cool"], ...AXES["3-D"], stop: 0 },
  { anyRank: ["input", "kernel"] },
);

function channelSum() {
  /** @param {number} slice */
  const ofChannel = (slice) => `channel ${slice}`;
  const picture = new ArrayEditor("picture", "Picture", {
    rank: 3,
    downwards: true,
    nameSlice: ofChannel,
  });
  const filters = new ArrayEditor("filters", "Filters, one a column", { rank: 4 });
  const biases = new ArrayEditor("biases", "Biases", { rank: 1 });
  const [stepper, result] = [new Stepper("cell", "output"), slot("beside")];
  const parts = [picture.element, sign("⋆"), above(filters.element, biases.element), result];
  stage("sum", {
    controls: line(stepper.element),
    view: h("div", { class: "beside compact" }, parts),
    calls: ({ picture, filters, biases }) => [
      experiment("conv", { input: picture, kernel: filters, bias: biases, channels: true }),
    ],
    redrawOn: ["cell"],
    draw([{ output, partial_maps, windows, padded, laid }], state) {
      const cell = stepper.among(output.data.length);
      const stops = windows.shape[0];
      const [filter, stop] = [Math.floor(cell / stops), cell % stops];
      const [channels, weights] = [range(laid.shape[1]), sizeOf(laid.shape.slice(1))];
      const shares = row(partial_maps, filter);
      const ownCells = channels.map((channel) => channel * stops + stop);
      picture.mark({
        lit: channels.flatMap((c) => listAt(windows, stop).map((i) => c * sizeOf(padded) + i)),
      });
      filters.mark({ lit: range(weights).map((i) => filter * weights + i) });
      biases.mark({ lit: [filter] });
      fill(
        result,
        sign("="),
        numbers(`Shares, for filter ${filter}`, shares, {
          downwards: true,
          nameSlice: (slice) => `from ${ofChannel(slice)}`,
          marks: { lit: ownCells },
        }),
        sign("→"),
        numbers("Output maps", output, {
          downwards: true,
          nameSlice: (slice) => `filter ${slice}`,
          marks: { lit: [cell] },
          pick: stepper.choose,
        }),
      );
      const terms = [state.biases[filter], ...ownCells.map((i) => shares.data[i])];
      evaluate("channel-sum", added(terms.map(term)), output.data[cell]);
    },
  });
}

function inColour() {
  /** @param {number} slice */
  const nameSlice = (slice) => COLOURS[slice] ?? "";
  const mix = new ArrayEditor("mix", "Filter", { rank: 3, downwards: true, nameSlice });
  const [before, after] = [slot(), slot("beside")];
  stage("colour", {
    controls: line(
      presets("Filter", MIXES),
      menuField("photo", "Photo", ["astronaut", "chelsea", "coffee", "rocket"]),
    ),
    view: [before, sign("⋆"), mix.element, sign("="), after],
    calls: ({ photo, mix }) => [experiment("photo", { photo, kernel: mix, encoding: "int8" })],
    draw([{ input, partial_maps: shares, output }]) {
      const photo = pictureOf(input);
      photo.classList.add("photo");
      fill(before, figure("Photo", photo));
      const limit = shares && largestMagnitude(shares.data);
      const each = COLOURS.map(
        (colour, i) =>
          shares && mapsFigure(`From ${colour}`, reshaped(row(shares, i)), { side: 96, limit }),
      );
      fill(after, above(each), sign("→"), mapsFigure("Their sum", reshaped(output), { side: 280 }));
    },
  });
}

function anyAxes() {
  const [input, kernel] = [new ArrayEditor("input", "Input"), new ArrayEditor("kernel", "Kernel")];
  const [stepper, result] = [new Stepper("stop", "stop"), slot()];
  const parts = [input.element, sign("⋆"), kernel.element, sign("="), result];
  stage("axes", {
    controls: line(presets("Examples", AXES), stepper.element),
    view: h("div", { class: "beside compact" }, parts),
    calls: ({ input, kernel }) => [experiment("conv", { input, kernel })],
    redrawOn: ["stop"],
    draw([{ output, windows, laid, patches }]) {
      const stop = stepper.among(output.data.length);
      const selection = { marks: { lit: [stop] }, pick: stepper.choose };
      input.mark({ lit: listAt(windows, stop) });
      fill(result, numbers(`Output ${showShape(output.shape)}`, output, selection));
      evaluate("axes-sum", products(listAt(laid), listAt(patches, 0, stop)), output.data[stop]);
    },
  });
}

channelSum();
inColour();
anyAxes();

question("question", {
  calls: [experiment("weight-counts", { side: 32, channels: 3, filters: 8, kernel: 5 })],
  solve: ([{ shared, output_shape }]) => ({
    answer: shared,
    why:
      `Each filter has a 5×5 slice for each colour, so ${count(shared / 8)} weights. ` +
      `It still makes one map, so the output has ${output_shape[0]} channels.`,
  }),
});
