/** A ConvNet by hand. */

import { fill, h } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { range, reshaped, sizeOf } from "../lib/tensor.js";
import { within } from "./kit/arrays.js";
import { listAt, markKey, numbers, sign } from "./kit/cells.js";
import { line } from "./kit/fields.js";
import { added, evaluate, fraction, products, term } from "./kit/maths.js";
import { question } from "./kit/question.js";
import { above, slot, stage } from "./kit/stage.js";
import { begin, store } from "./kit/state.js";
import { Stepper } from "./kit/stepper.js";
import * as tiny from "./tiny-network.js";

begin({ ...tiny.SHARED, cell: 1, score: 0 });

function toFeatures() {
  const [picture, filters] = [tiny.pictureEditor(), tiny.filterEditor()];
  const [stepper, maps, key] = [new Stepper("cell", "activation"), slot("beside"), slot("whole")];
  const parts = [filters.element, sign("∗"), picture.element, maps];
  stage("features", {
    controls: line(tiny.layerFields(), stepper.element),
    view: [h("div", { class: "beside compact" }, parts), key],
    calls: (state) => [tiny.run(state, [1], { v: null }), tiny.firstLayer(state)],
    redrawOn: ["cell"],
    draw([{ examples, fate_names }, { windows, padded, laid, patches }], { pool }) {
      const [example] = examples;
      const { a, y } = example;
      const [cell, stops] = [stepper.among(a.data.length), windows.shape[0]];
      const [filter, stop] = [Math.floor(cell / stops), cell % stops];
      const [channels, weights] = [range(laid.shape[1]), listAt(laid, filter)];
      const feature = tiny.featureOf(cell, example, pool);
      picture.mark({
        lit: channels.flatMap((c) => listAt(windows, stop).map((i) => c * sizeOf(padded) + i)),
      });
      filters.mark({ lit: weights.map((_, i) => filter * weights.length + i) });
      const look = { downwards: true, nameSlice: tiny.ofFilter };
      fill(
        maps,
        sign("="),
        numbers("Activations a", a, {
          ...look,
          marks: {
            ...tiny.fateMarks(example.fates, fate_names),
            ...tiny.windowGaps(a, pool),
            lit: [cell],
          },
          pick: stepper.choose,
        }),
        sign("→"),
        numbers("Features y", y, {
          ...look,
          marks: { lit: [feature] },
          pick: (chosen) => stepper.choose(tiny.winnerOf(chosen, example)),
        }),
      );
      fill(key, markKey({ lit: "in the sums below", ...tiny.FATE_WORDS }));
      const pixels = channels.flatMap((channel) => listAt(patches, channel, stop));
      evaluate("activation", products(weights, pixels), a.data[cell]);
      const rivals = listAt(a).filter((_, i) => tiny.featureOf(i, example, pool) === feature);
      if (feature < 0) evaluate("feature", null, "none: this activation is in no window");
      else evaluate("feature", `max(0, ${rivals.map((v) => show(v)).join(", ")})`, y.data[feature]);
    },
  });
}

function toLoss() {
  const [matrix, vector, outputs] = [tiny.matrixEditor(), slot(), slot("beside")];
  /** @param {number} score */
  const pick = (score) => store.set({ score });
  stage("classifier", {
    controls: line(tiny.targetField()),
    view: [above(vector, matrix.element), outputs],
    calls: (state) => [tiny.run(state, [1])],
    redrawOn: ["score"],
    draw([{ examples }], { v, score, target1: target }) {
      const [{ vector: features, b, z, losses }] = examples;
      const [chosen, column] = [within(score, v.length), [v.length, 1]];
      const selection = { marks: { lit: [chosen] }, pick };
      const oneHot = range(v.length).map((i) => Number(i === target));
      matrix.mark({ lit: range(v[0].length).map((i) => chosen * v[0].length + i) });
      fill(vector, numbers("The features y, as one vector", features));
      fill(
        outputs,
        sign("→"),
        numbers("Scores b", reshaped(b, column), selection),
        sign("→"),
        numbers("Probabilities z", reshaped(z, column), selection),
        numbers("Target t", { shape: column, data: oneHot }),
      );
      /** @param {number} value */
      const power = (value) => ["e", h("sup", {}, show(value))];
      const powers = listAt(b).map((value, i) => [i > 0 && " + ", power(value)]);
      const squares = listAt(z).map((value, i) => `(${term(value)} − ${oneHot[i]})²`);
      evaluate("score", products(v[chosen], listAt(features)), b.data[chosen]);
      evaluate("softmax", fraction(power(b.data[chosen]), powers), z.data[chosen]);
      evaluate("cross_entropy", `−ln ${show(z.data[target])}`, losses.cross_entropy);
      evaluate("squared_error", `½ [${added(squares)}]`, losses.squared_error);
    },
  });
}

toFeatures();
toLoss();

const ASKED = { ...tiny.NETWORK, v: tiny.NETWORK.v.map((weights) => weights.map(() => 0)) };
question("question", {
  calls: [tiny.run(ASKED, [1])],
  solve: ([{ examples }]) => ({
    answer: examples[0].losses.cross_entropy,
    why:
      `Both scores are 0, so each class gets ${examples[0].z.data[0]}, whatever the picture. ` +
      "A network that knows nothing starts near ln(number of classes).",
  }),
  tolerance: 0.01,
  shown: { stage: "classifier", state: ASKED },
});
