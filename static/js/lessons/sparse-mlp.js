/** A convolution is a sparse, shared MLP. */

import { figure } from "../figures/figure.js";
import { byId, fill, h } from "../lib/dom.js";
import { count, counted, showShape } from "../lib/format.js";
import { largestMagnitude, range, reshaped } from "../lib/tensor.js";
import { neurons } from "./drawings/neurons.js";
import { FILTER, FOUR_BY_FOUR } from "./examples.js";
import { ArrayEditor } from "./kit/array-editor.js";
import { listAt, numbers, sign } from "./kit/cells.js";
import { meter } from "./kit/chart.js";
import { line, numberField, presets, switchField } from "./kit/fields.js";
import { evaluate, products } from "./kit/maths.js";
import { question } from "./kit/question.js";
import { beside, experiment, slot, stage } from "./kit/stage.js";
import { begin } from "./kit/state.js";
import { Stepper } from "./kit/stepper.js";

/** @import { Tensor } from "../lib/types.js" */
/** @import { State } from "./kit/state.js" */

const LAYERS = {
  "Ye's example": { side: 4, channels: 1, filters: 1, width: 2 },
  "A digit": { side: 28, channels: 1, filters: 6, width: 5 },
  "A colour photo": { side: 224, channels: 3, filters: 64, width: 3 },
};
const EXAMPLE = { input: FOUR_BY_FOUR, kernel: FILTER, stride: 1, flip: false };

begin({ ...EXAMPLE, neuron: 4, ...LAYERS["A digit"] });

/** @param {State} state */
const unroll = ({ input, kernel, stride, flip }) =>
  experiment("matrix", { input, kernel, stride, flip });

/** @param {State} state */
const countWeights = ({ side, channels, filters, width }) =>
  experiment("weight-counts", { side, channels, filters, kernel: width });

/** @param {{shared: Tensor, matrix: Tensor}} unrolled */
const wiresOf = ({ shared, matrix }) =>
  range(shared.data.length)
    .filter((cell) => shared.data[cell] >= 0)
    .map((cell) => ({
      cell,
      input: cell % shared.shape[1],
      output: Math.floor(cell / shared.shape[1]),
      weight: matrix.data[cell],
    }));

function threeViews() {
  const input = new ArrayEditor("input", "Input", { rank: 2 });
  const kernel = new ArrayEditor("kernel", "Kernel", { rank: 2 });
  const [stepper, map, views] = [new Stepper("neuron", "output"), slot(), slot("beside whole")];
  const grids = beside(input.element, sign("⋆"), kernel.element, sign("="), map);
  grids.classList.add("compact");
  stage("unrolled", {
    controls: line(
      numberField("stride", "Stride", { most: 20 }),
      switchField("flip", "Flip the kernel"),
      stepper.element,
    ),
    view: [grids, views],
    calls: (state) => [unroll(state)],
    redrawOn: ["neuron"],
    draw([unrolled], state) {
      const { output, matrix, shared, product } = unrolled;
      const [outputs, inputs] = matrix.shape;
      const [chosen, wires, x] = [stepper.among(outputs), wiresOf(unrolled), state.input.flat()];
      const heard = wires.filter((wire) => wire.output === chosen);
      const selection = { marks: { lit: [chosen] }, pick: stepper.choose };
      input.mark({ lit: heard.map((wire) => wire.input) });
      fill(map, numbers("Output", output, selection));

      const absent = range(shared.data.length).filter((cell) => shared.data[cell] < 0);
      const marks = { absent, lit: heard.map((wire) => wire.cell) };
      fill(
        views,
        h(
          "div",
          { class: "beside unrolled" },
          numbers("As a matrix W: a row per output, a column per input", matrix, { marks }),
          numbers("W x", reshaped(product, [outputs, 1]), selection),
        ),
        figure("As neurons", neurons(x, listAt(product), wires, chosen, stepper.choose)),
      );
      const [weights, values] = [heard.map((w) => w.weight), heard.map((w) => x[w.input])];
      evaluate("row-sum", products(weights, values), product.data[chosen]);
      fill(
        byId("census"),
        `W is ${showShape(matrix.shape)}. Of its ${count(outputs * inputs)} entries, `,
        h("b", {}, `${count(wires.length)} are connections`),
        ", and those are copies of ",
        h("b", {}, counted(state.kernel.flat().length, "shared weight")),
        ".",
      );
    },
  });
}

function savings() {
  const bars = slot("bars");
  const kinds = { dense: "Fully connected", local: "Local fields", shared: "Local and shared" };
  stage("counts", {
    controls: [
      line(presets("Layer", LAYERS)),
      line(
        numberField("side", "Input side N", { most: 4096 }),
        numberField("channels", "Channels C", { most: 4096 }),
        numberField("filters", "Filters K", { most: 4096 }),
        numberField("width", "Kernel side F", { most: 4096 }),
      ),
    ],
    view: bars,
    calls: (state) => [countWeights(state)],
    draw([counts], { channels, filters, width }) {
      const rows = Object.entries(kinds).map(([kind, words]) => {
        const share = Math.log(1 + counts[kind]) / Math.log(1 + counts.dense);
        return meter(words, share, count(counts[kind]));
      });
      fill(bars, rows);
      evaluate("shared-count", `${filters}×${channels}×${width}²`, count(counts.shared));
    },
  });
}

threeViews();
savings();

const LARGER = { ...LAYERS["A digit"], side: 56 };
question("question", {
  calls: [countWeights(LAYERS["A digit"]), countWeights(LARGER)],
  solve: ([small, large]) => ({
    answer: large.shared,
    why:
      "The filters make more stops, but stay the same. A fully connected layer would grow from " +
      `${count(small.dense)} weights to ${count(large.dense)}.`,
  }),
  shown: { stage: "counts", state: LARGER },
});

question("quiz", {
  calls: [unroll(EXAMPLE)],
  solve([unrolled]) {
    const gaps = listAt(unrolled.product).map((value, i) => value - unrolled.output.data[i]);
    const [outputs, inputs] = unrolled.matrix.shape;
    const heard = wiresOf(unrolled).length / outputs;
    return {
      answer: [largestMagnitude(gaps) === 0 && "a", heard === inputs && "b", "c"]
        .filter(Boolean)
        .join(" and "),
      why:
        `(a) A ${outputs}×${inputs} matrix gives the example's outputs exactly. ` +
        `(b) Each neuron hears ${heard} of the ${inputs} inputs. ` +
        "(c) Local fields make sense only where inputs have neighbours.",
    };
  },
  shown: { stage: "unrolled", state: EXAMPLE },
});
