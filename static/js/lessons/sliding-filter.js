/** The sliding filter. */

import { mapsFigure } from "../figures/figure.js";
import { fill } from "../lib/dom.js";
import { showShape } from "../lib/format.js";
import { range, reshaped, sum } from "../lib/tensor.js";
import { FILTER, FIVE_BY_FIVE, FOUR_BY_FOUR } from "./examples.js";
import { ArrayEditor } from "./kit/array-editor.js";
import { shapeOf } from "./kit/arrays.js";
import { listAt, markKey, numbers, sign } from "./kit/cells.js";
import { line, menuField, numberField, presets, switchField } from "./kit/fields.js";
import { evaluate, floor, fraction, products, term } from "./kit/maths.js";
import { question } from "./kit/question.js";
import { above, experiment, slot, stage } from "./kit/stage.js";
import { begin } from "./kit/state.js";
import { Stepper } from "./kit/stepper.js";

/** @import { State } from "./kit/state.js" */

const PLAIN = { kernel: FILTER, stride: 1, padding: 0, constant: 0, dilation: 1, bias: 0 };
const EXAMPLES = {
  "4×4": { ...PLAIN, input: FOUR_BY_FOUR },
  "5×5, stride 2": { ...PLAIN, input: FIVE_BY_FIVE, stride: 2 },
  Padded: { ...PLAIN, input: FIVE_BY_FIVE, stride: 2, padding: 1 },
  Dilated: { ...PLAIN, input: FOUR_BY_FOUR, dilation: 2 },
};
// biome-ignore format: a kernel reads best on one line
const CLASSICS = {
  "Upright edges": { classic: [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]] },
  "Level edges": { classic: [[-1, -2, -1], [0, 0, 0], [1, 2, 1]] },
  Outline: { classic: [[0, -1, 0], [-1, 4, -1], [0, -1, 0]] },
  Sharpen: { classic: [[0, -1, 0], [-1, 5, -1], [0, -1, 0]] },
  Blur: { classic: range(5).map(() => range(5).fill(0.04)) },
};
const PHOTOS = ["camera", "astronaut", "brick", "chelsea", "coffee", "rocket"];

begin({ ...EXAMPLES["4×4"], flip: false, stop: 0, photo: "camera", ...CLASSICS["Upright edges"] });

/** @param {State} state */
const slide = ({ input, kernel, stride, padding, constant, dilation, bias, flip }) =>
  experiment("conv", { input, kernel, stride, padding, pad_value: constant, dilation, bias, flip });

/**
 * The size formula with the current numbers: once, or for each axis if they differ.
 * @param {State} state
 */
function sizeWorking({ input, kernel, stride, padding, dilation }) {
  const spans = shapeOf(input).map(
    (side, axis) => `${side} + 2×${padding} − ${dilation}×(${shapeOf(kernel)[axis]} − 1) − 1`,
  );
  return [...new Set(spans)].map((span, axis) => [
    axis > 0 && " rows, ",
    floor(fraction(span, stride)),
    " + 1",
    axis > 0 && " columns",
  ]);
}

function oneAtATime() {
  const input = new ArrayEditor("input", "Input", { rank: 2 });
  const kernel = new ArrayEditor("kernel", "Kernel", { rank: 2 });
  const [stepper, result, key] = [new Stepper("stop", "stop"), slot("beside"), slot("whole")];
  const flipped = slot();
  stage("slide", {
    controls: [
      line(presets("Ye's inputs", EXAMPLES), stepper.element),
      line(
        numberField("stride", "Stride S", { most: 20 }),
        numberField("padding", "Padding P", { most: 5 }),
        numberField("constant", "Pad with"),
        numberField("dilation", "Dilation D", { most: 20 }),
        numberField("bias", "Bias b"),
        switchField("flip", "Flip the kernel"),
      ),
    ],
    view: [input.element, sign("×"), above(kernel.element, flipped), result, key],
    calls: (state) => [slide(state)],
    redrawOn: ["stop"],
    draw([worked], state) {
      const { output, unread } = worked;
      const stop = stepper.among(output.data.length);
      const shape = shapeOf(state.kernel);
      input.pad(state.padding, state.constant);
      input.mark({ lit: listAt(worked.windows, stop), unread: unread.data });
      fill(flipped, state.flip && numbers("Flipped", reshaped(worked.laid, shape)));
      fill(
        result,
        sign("="),
        numbers("Products", { shape, data: listAt(worked.products, 0, 0, stop) }),
        sign("→"),
        numbers("Output", output, { marks: { lit: [stop] }, pick: stepper.choose }),
      );
      fill(
        key,
        markKey({
          lit: "under the kernel, and its output",
          padding: state.padding > 0 && "padding",
          unread: unread.data.length > 0 && `never read (${unread.data.length})`,
        }),
      );
      const terms = products(listAt(worked.laid), listAt(worked.patches, 0, stop));
      evaluate("sum", `${term(state.bias)} + ${terms}`, output.data[stop]);
      evaluate(
        "size",
        sizeWorking(state),
        new Set(output.shape).size === 1 ? `${output.shape[0]} a side` : showShape(output.shape),
      );
    },
  });
}

function onAPhoto() {
  const [before, after] = [slot(), slot()];
  const kernel = new ArrayEditor("classic", "Weights", { rank: 2 });
  stage("photo", {
    controls: line(presets("Kernel", CLASSICS), menuField("photo", "Photo", PHOTOS)),
    view: [before, sign("⋆"), kernel.element, sign("="), after],
    calls: ({ photo, classic }) => [
      experiment("photo", { photo, kernel: classic, encoding: "int8" }),
    ],
    draw([{ input, output }], { classic }) {
      // Weights that add up to 1 keep the brightness, so their output is a photo again.
      const isPhoto = Math.abs(sum(classic.flat()) - 1) < 0.01;
      const look = isPhoto ? { palette: /** @type {const} */ ("ink"), limit: 1 } : {};
      fill(before, mapsFigure("Photo", input, { side: 320, palette: "ink", limit: 1 }));
      fill(after, mapsFigure("Feature map", reshaped(output), { side: 320, ...look }));
    },
  });
}

oneAtATime();
onAPhoto();

const ASKED = {
  ...PLAIN,
  input: range(7).map((row) => range(7).map((column) => (row + column) % 4)),
  kernel: range(3).map(() => [1, 1, 1]),
  dilation: 2,
  flip: false,
  stop: 0,
};
question("question", {
  calls: [slide(ASKED)],
  solve: ([{ output, windows }]) => ({
    answer: output.shape[1],
    why: `With its gaps the kernel spans ${windows.data[2] + 1} cells, which leaves it little room.`,
  }),
  shown: { stage: "slide", state: ASKED },
});
