/** The signal, hidden in noise and found again. */

import { figure } from "../../figures/figure.js";
import { fill } from "../../lib/dom.js";
import { largestMagnitude, range } from "../../lib/tensor.js";
import { signalPad } from "../drawings/signal-pad.js";
import { arrayText } from "../kit/array-editor.js";
import { listAt } from "../kit/cells.js";
import { chart, marker, zip } from "../kit/chart.js";
import { line, presets, problemPlace, reseed } from "../kit/fields.js";
import { evaluate } from "../kit/maths.js";
import { slot, stage } from "../kit/stage.js";
import { detect, HYPOTHESES, noiseField, SIGNALS } from "./task.js";

/** @import { Line } from "../../figures/plot.js" */

/**
 * Both hypotheses' samples, on an axis that is even about zero.
 * @param {string} caption
 * @param {any} both (2, length)
 * @param {number} first The first sample's index.
 * @param {Line[]} [under]
 */
function traces(caption, both, first, under = []) {
  const [xs, most] = [range(both.shape[1]).map((i) => first + i), largestMagnitude(both.data)];
  const lines = HYPOTHESES.map((look, i) => ({ points: zip(xs, listAt(both, i)), ...look }));
  return chart(caption, {
    x: { name: "sample n", range: [first, first + xs.length - 1] },
    y: { range: [-most, most] },
    lines: [...under, ...lines],
    width: 350,
  });
}

export function inNoise() {
  const [charts, problem] = [slot("beside"), problemPlace()];
  const text = arrayText("signal", "The signal", 1, problem);
  text.classList.add("strip");
  stage("receive", {
    controls: line(presets("Signal", SIGNALS), noiseField(), reseed("New noise")),
    view: [figure("The signal s", signalPad("signal"), text, problem), charts],
    calls: (state) => [detect(state)],
    draw([{ received, filtered, energy }], { signal }) {
      fill(
        charts,
        traces("What arrives, x", received, 0),
        traces("After the matched filter, y", filtered, 1 - signal.length, [marker(0)]),
      );
      evaluate("energy", null, energy);
    },
  });
}
