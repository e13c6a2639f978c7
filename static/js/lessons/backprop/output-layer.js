/** The error, and the output layer's gradient. */

import { fill, h } from "../../lib/dom.js";
import { show } from "../../lib/format.js";
import { range, reshaped, unravel } from "../../lib/tensor.js";
import { within } from "../kit/arrays.js";
import { numbers, sign } from "../kit/cells.js";
import { line } from "../kit/fields.js";
import { evaluate, products } from "../kit/maths.js";
import { slot, stage } from "../kit/stage.js";
import * as tiny from "../tiny-network.js";
import { backwards, GRADIENTS, selecting } from "./shared.js";

export function outputLayer() {
  const [matrix, working] = [tiny.matrixEditor(), slot("beside whole")];
  stage("output", {
    controls: line(tiny.lossField(), tiny.targetField()),
    view: [matrix.element, working],
    calls: (state) => [backwards(state)],
    redrawOn: ["entry"],
    draw([{ examples }], { entry, loss, target1: target }) {
      const [{ z, epsilon, vector, v_gradient: gradient }] = examples;
      const chosen = within(entry, gradient.data.length);
      const [[score, feature], column] = [unravel(chosen, gradient.shape), [z.data.length, 1]];
      matrix.mark({ lit: [chosen] });
      fill(
        working,
        numbers("Probabilities z", reshaped(z, column)),
        sign("→"),
        numbers("Error ε", reshaped(epsilon, column), { ...GRADIENTS, marks: { lit: [score] } }),
        sign("×"),
        h(
          "div",
          { class: "stack aligned" },
          numbers("Features yᵀ", vector, { marks: { lit: [feature] } }),
          numbers("V's gradient, ε yᵀ", gradient, { ...GRADIENTS, ...selecting("entry") }),
        ),
      );
      /** @param {number[]} values */
      const list = (values) => `[${values.map((value) => show(value)).join(", ")}]`;
      const oneHot = range(z.data.length).map((i) => Number(i === target));
      const difference = loss === "cross_entropy" && `${list(z.data)} − ${list(oneHot)}`;
      evaluate("error", difference, list(epsilon.data));
      const factors = products([epsilon.data[score]], [vector.data[feature]]);
      evaluate("outer", factors, gradient.data[chosen]);
    },
  });
}
