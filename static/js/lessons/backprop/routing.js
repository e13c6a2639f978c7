/** The gradient's way back through the pooling winners and the ReLU. */

import { fill } from "../../lib/dom.js";
import { markKey, numbers, sign } from "../kit/cells.js";
import { line } from "../kit/fields.js";
import { evaluate, products } from "../kit/maths.js";
import { slot, stage } from "../kit/stage.js";
import { Stepper } from "../kit/stepper.js";
import * as tiny from "../tiny-network.js";
import { backwards, GRADIENTS } from "./shared.js";

export function throughThePool() {
  const [stepper, maps, key] = [
    new Stepper("cell", "activation"),
    slot("beside compact"),
    slot("whole"),
  ];
  stage("routing", {
    controls: line(tiny.layerFields(), tiny.matrixFitter(), stepper.element),
    view: [maps, key],
    calls: (state) => [backwards(state)],
    redrawOn: ["cell"],
    draw([{ examples, fate_names }], { pool, v }) {
      const [example] = examples;
      const { a, fates, y_gradient: arriving, delta, epsilon } = example;
      const cell = stepper.among(a.data.length);
      const [feature, fate] = [tiny.featureOf(cell, example, pool), fate_names[fates.data[cell]]];
      const look = { downwards: true, nameSlice: tiny.ofFilter };
      const marks = {
        ...tiny.fateMarks(fates, fate_names),
        ...tiny.windowGaps(a, pool),
        lit: [cell],
      };
      fill(
        maps,
        numbers("Vᵀε, on the pooled grid", arriving, {
          ...look,
          ...GRADIENTS,
          marks: { lit: [feature] },
          pick: (chosen) => stepper.choose(tiny.winnerOf(chosen, example)),
        }),
        sign("→"),
        numbers("Activations a", a, { ...look, marks, pick: stepper.choose }),
        sign("→"),
        numbers("δ", delta, { ...look, ...GRADIENTS, marks, pick: stepper.choose }),
      );
      fill(key, markKey(tiny.FATE_WORDS));
      const column = v.map((/** @type {number[]} */ weights) => weights[feature]);
      const gates = [fate === "won" || fate === "blocked", a.data[cell] > 0].map(Number);
      const working = feature >= 0 && `(${products(column, epsilon.data)}) × ${gates.join(" × ")}`;
      evaluate("gate", working, delta.data[cell]);
    },
  });
}
