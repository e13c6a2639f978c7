/** A trained LeNet, layer by layer. */

import { figure, mapsFigure } from "../../figures/figure.js";
import { byId, fill, h } from "../../lib/dom.js";
import { count, probability, showShape } from "../../lib/format.js";
import { meter } from "../kit/chart.js";
import { choiceField, line, rangeField } from "../kit/fields.js";
import { slot, stage } from "../kit/stage.js";

/** @import { Layer } from "../../lib/types.js" */

const HEIGHT = 250;

export function lenet() {
  const layers = slot("beside layers");
  stage("lenet", {
    controls: line(
      choiceField("lenet", "Network", [
        ["lenet-1989", "LeNet, 1989"],
        ["lenet-5", "LeNet-5, 1998"],
      ]),
      rangeField("digit", "Test example", { min: 0, max: 19 }),
    ),
    view: layers,
    calls({ lenet, digit }) {
      const path = `/models/${encodeURIComponent(lenet)}`;
      const body = { sample: { dataset: "mnist", index: digit }, encoding: "int8" };
      return [{ path }, { path: `${path}/trace`, body }];
    },
    draw([model, trace]) {
      const columns = model.layers.map((/** @type {Layer} */ layer, /** @type {number} */ i) => {
        const [maps, side] = layer.output_shape;
        if (!layer.window || side === 1) return null;
        const across = Math.ceil(maps / 6);
        const size = Math.floor(HEIGHT / Math.ceil(maps / across)) - 4;
        const made = mapsFigure(layer.title, trace.layers[i].activation, { side: size, across });
        made.append(h("small", {}, showShape(layer.output_shape)));
        return made;
      });
      const { label, probabilities } = trace.prediction;
      const meters = model.classes.map((/** @type {string} */ name, /** @type {number} */ i) =>
        meter(name, probabilities[i], probability(probabilities[i])),
      );
      fill(
        layers,
        mapsFigure("Input", trace.input, { side: 112, palette: "ink" }),
        columns,
        figure("After the classifier", h("div", { class: "bars meters" }, meters)),
      );
      fill(
        byId("lenet-reading"),
        `With ${count(model.parameter_count)} learned parameters, it reads this ${trace.label} as `,
        h("b", {}, label),
        ".",
      );
    },
  });
}
