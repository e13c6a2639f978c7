/** Convolution or correlation? */

import { byId, fill } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { largestMagnitude, range } from "../lib/tensor.js";
import { barRows } from "./drawings/bars.js";
import { ArrayEditor } from "./kit/array-editor.js";
import { listAt } from "./kit/cells.js";
import { choiceField, line, presets } from "./kit/fields.js";
import { evaluate, products } from "./kit/maths.js";
import { question } from "./kit/question.js";
import { above, experiment, slot, stage } from "./kit/stage.js";
import { begin, same } from "./kit/state.js";
import { Stepper } from "./kit/stepper.js";

/** @import { State } from "./kit/state.js" */

const EXAMPLES = {
  Ramp: { signal: [1, 3, 4, 2, 0, 1], filter: [3, 2, 1] },
  Spike: { signal: [0, 0, 1, 0, 0, 0], filter: [3, 2, 1] },
  Symmetric: { signal: [1, 3, 4, 2, 0, 1], filter: [1, 2, 1] },
  Edge: { signal: [0, 0, 2, 2, 2, 0], filter: [-1, 1] },
};

begin({ ...EXAMPLES.Ramp, flip: false, stop: 3 });

/** @param {State} state */
const slide = ({ signal, filter, flip }) =>
  experiment("conv", { input: signal, kernel: filter, flip, padding: "full" });

function flipAndSlide() {
  const [stepper, rows] = [new Stepper("stop", "stop"), slot()];
  const editors = [
    new ArrayEditor("signal", "Signal x", { rank: 1 }),
    new ArrayEditor("filter", "Filter w", { rank: 1 }),
  ];
  stage("slide", {
    controls: line(
      choiceField("flip", "Operation", [
        [false, "Cross-correlation"],
        [true, "Convolution"],
      ]),
      presets("Examples", EXAMPLES),
      stepper.element,
    ),
    view: [above(editors.map((editor) => editor.element)), rows],
    calls: (state) => [slide(state)],
    redrawOn: ["stop"],
    draw([worked], { signal, filter, flip }) {
      const output = listAt(worked.output);
      const stop = stepper.among(output.length);
      const [laid, covered] = [listAt(worked.laid), listAt(worked.patches, 0, stop)];
      const zeros = range(filter.length - 1).fill(0);
      // Output n stands under w[0], which a flip moves to the filter's far end.
      const outputStart = flip ? zeros.length : 0;
      const drawing = barRows(
        `Stop ${stop + 1}`,
        [
          { name: "signal x", values: [...zeros, ...signal, ...zeros], start: 0 },
          { name: flip ? "w, flipped" : "filter w", values: laid, start: stop },
          { name: "products", values: listAt(worked.products, 0, 0, stop), start: stop },
          {
            name: "output, by n",
            values: output,
            start: outputStart,
            isQuiet: (i) => i > stop,
            pick: stepper.choose,
          },
        ],
        {
          columns: worked.padded[0],
          firstIndex: -zeros.length,
          windows: [
            [stop, laid.length, 0, 3],
            [stop + outputStart, 1, 3, 1],
          ],
        },
      );
      fill(rows, drawing);
      const n = stop + outputStart - zeros.length;
      const result = `${show(output[stop])}, at n = ${show(n)}`;
      evaluate("sum", products(laid, covered), result);
    },
  });
}

function bothWays() {
  const rows = slot();
  stage("both", {
    controls: line(presets("Examples", EXAMPLES)),
    view: rows,
    calls: (state) => [false, true].map((flip) => slide({ ...state, flip })),
    draw(answers) {
      const [correlation, convolution] = answers.map(({ output }) => listAt(output));
      const limit = largestMagnitude([...correlation, ...convolution]);
      const both = [
        { name: "cross-correlation", values: correlation, start: 0, limit },
        { name: "convolution", values: convolution, start: 0, limit },
      ];
      fill(rows, barRows("Both outputs", both, { columns: correlation.length }));
      const differing = correlation.filter((value, i) => value !== convolution[i]).length;
      fill(
        byId("comparison"),
        same(correlation, convolution)
          ? "The two give the same numbers."
          : `They differ at ${differing} of ${correlation.length} stops.`,
      );
    },
  });
}

flipAndSlide();
bothWays();

const ASKED = { signal: [4, 5, 6], filter: [1, 2, 3], flip: true, stop: 2 };
question("question", {
  calls: [slide(ASKED), slide({ ...ASKED, flip: false })],
  solve: ([flipped, plain]) => ({
    answer: flipped.output.data[ASKED.stop],
    why:
      `The filter turns round first: ${products(listAt(flipped.laid), ASKED.signal)}. ` +
      `Without the flip it would be ${plain.output.data[ASKED.stop]}.`,
  }),
  shown: { stage: "slide", state: ASKED },
});
