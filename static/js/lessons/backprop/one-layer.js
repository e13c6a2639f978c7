/** One convolution's gradients, from a δ that the reader gives. */

import { fill, h } from "../../lib/dom.js";
import { range, reshaped } from "../../lib/tensor.js";
import { FILTER, FOUR_BY_FOUR } from "../examples.js";
import { ArrayEditor } from "../kit/array-editor.js";
import { numbers, sign } from "../kit/cells.js";
import { line, numberField, switchField } from "../kit/fields.js";
import { deltaEditor } from "../kit/fitting.js";
import { above, slot, stage } from "../kit/stage.js";
import { GRADIENTS } from "./shared.js";

/** @import { State } from "../kit/state.js" */

export const ONE_LAYER = {
  input: FOUR_BY_FOUR,
  kernel: FILTER,
  delta: range(3).map((row) => range(3).map((column) => Number(row + column === 0))),
  stride: 1,
  padding: 0,
  flipped: false,
};

/**
 * @param {State} state
 * @param {object} [more]
 */
const oneLayer = ({ input, kernel, stride, padding, flipped: flip }, more) => ({
  path: "/ops/conv",
  body: { input, kernel, stride, padding, flip, ...more },
});

export function layerAlone() {
  const editors = [
    new ArrayEditor("input", "Input", { rank: 2 }).element,
    new ArrayEditor("kernel", "Kernel", { rank: 2 }).element,
    deltaEditor("Your δ", oneLayer),
  ];
  const results = slot("beside");
  stage("layer", {
    controls: line(
      numberField("stride", "Stride", { most: 20 }),
      numberField("padding", "Padding", { most: 5 }),
      switchField("flipped", "Flip the kernel"),
    ),
    view: h("div", { class: "beside compact" }, editors, results),
    calls: (state) => [oneLayer(state, { output_gradient: state.delta })],
    draw([{ kernel_gradient, input_gradient, bias_gradient }]) {
      fill(
        results,
        sign("→"),
        above(
          numbers("Kernel's gradient", kernel_gradient, GRADIENTS),
          numbers("Bias's gradient", reshaped(bias_gradient), GRADIENTS),
        ),
        numbers("Input's gradient", input_gradient, GRADIENTS),
      );
    },
  });
}
