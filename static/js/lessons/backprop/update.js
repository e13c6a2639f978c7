/** One step of gradient descent, averaged over two examples. */

import { button } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { show } from "../../lib/format.js";
import { table } from "../../lib/prose.js";
import { nested, range, sum } from "../../lib/tensor.js";
import { within } from "../kit/arrays.js";
import { numbers, withoutDust } from "../kit/cells.js";
import { line, numberField } from "../kit/fields.js";
import { added, evaluate, fraction, term } from "../kit/maths.js";
import { above, beside, slot, stage } from "../kit/stage.js";
import { store } from "../kit/state.js";
import * as tiny from "../tiny-network.js";
import { GRADIENTS, selecting } from "./shared.js";

/** @import { Tensor } from "../../lib/types.js" */
/** @import { State } from "../kit/state.js" */

export function oneStep() {
  const pictures = [1, 2].map((n) => tiny.pictureEditor(`x${n}`, `Example ${n}`).element);
  const [losses, weights] = [slot("stack"), slot("beside whole compact")];
  /** @type {State} */
  let stepped = {};
  const apply = button("Take this step", () => store.set(stepped), { class: "primary" });
  stage("update", {
    controls: line(
      numberField("rate", "Learning rate η"),
      [1, 2].map((n) => tiny.targetField(`target${n}`, `Target ${n}`)),
      apply,
    ),
    view: [h("div", { class: "beside compact" }, pictures, losses), weights],
    calls: (state) => [tiny.run(state, [1, 2], { loss: state.loss, rate: state.rate })],
    redrawOn: ["weight"],
    draw([{ examples, update }], state) {
      /** @param {Tensor} tensor */
      const rounded = ({ shape, data }) =>
        nested({ shape, data: Array.from(data, (value) => Number(value.toPrecision(7))) });
      stepped = { u: rounded(update.u), v: rounded(update.v) };
      const [before, after] = [update.before, update.after].map((each) => sum(each) / each.length);
      const rows = [
        ...range(2).map((i) => [`Example ${i + 1}`, show(update.before[i]), show(update.after[i])]),
        ["Mean", show(before), show(after)],
      ];
      const trend = ["falls", "stays the same", "rises"][Math.sign(after - before) + 1];
      const verdict = h("p", { class: "reading" }, "The mean loss ", h("b", {}, trend), ".");
      fill(losses, table(["Loss", "Before", "After"], rows, { total: true }), verdict);
      fill(
        weights,
        beside(
          above(
            numbers("u's mean gradient", update.u_gradient, {
              ...GRADIENTS,
              ...selecting("weight"),
            }),
            numbers("New u", update.u, selecting("weight")),
          ),
          above(
            numbers("V's mean gradient", update.v_gradient, GRADIENTS),
            numbers("New V", update.v),
          ),
        ),
      );
      const weight = within(state.weight, update.u.data.length);
      const each = examples.map((/** @type {any} */ { u_gradient }) =>
        term(withoutDust(u_gradient).data[weight]),
      );
      const old = show(state.u.flat(3)[weight]);
      const working = [`${old} − `, fraction(show(state.rate), 2), ` (${added(each)})`];
      evaluate("step", working, update.u.data[weight]);
    },
  });
}
