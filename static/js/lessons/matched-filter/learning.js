/** A one-filter network's training, played back. */

import { button } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { percent, show } from "../../lib/format.js";
import { largestMagnitude, range } from "../../lib/tensor.js";
import { chart, zip } from "../kit/chart.js";
import { line, presets } from "../kit/fields.js";
import { experiment, slot, stage } from "../kit/stage.js";
import { Stepper } from "../kit/stepper.js";
import { noiseField, SIGNALS, taskOf } from "./task.js";

export function learning() {
  const [stepper, charts] = [new Stepper("snapshot", "snapshot", 70), slot("beside")];
  const train = button("Train", stepper.play, { class: "primary" });
  stage("learn", {
    controls: line(train, stepper.element, presets("Signal", SIGNALS), noiseField()),
    view: charts,
    calls: (state) => [experiment("matched-filter/learn", taskOf(state))],
    redrawOn: ["snapshot"],
    draw([{ history, signal, least_error }]) {
      /** @type {any[]} */
      const past = history.slice(0, stepper.among(history.length) + 1);
      const [now, xs] = [past[past.length - 1], range(signal.data.length)];
      const most = Math.min(1, 1.6 * largestMagnitude(signal.data));
      /** @param {string} key */
      const soFar = (key) =>
        zip(
          past.map((each) => each.step),
          past.map((each) => each[key]),
        );
      fill(
        charts,
        chart(`The filter after ${now.step} steps`, {
          x: { name: "sample n", range: [0, xs.length - 1] },
          y: { range: [-most, most] },
          lines: [
            { points: zip(xs, signal.data), style: "faint dashed", name: "the hidden signal" },
            { points: zip(xs, now.filter.data), style: "second", name: "the learned filter" },
          ],
          width: 520,
          height: 220,
        }),
        chart("As it learns", {
          x: { name: "training step", range: [0, history.at(-1).step] },
          y: { range: [0, 1] },
          lines: [
            { points: soFar("correlation"), style: "second", name: "correlation with the signal" },
            { points: soFar("error"), style: "first", name: "error" },
          ],
          height: 220,
        }),
      );
      fill(
        byId("progress"),
        ["Correlation with the signal: ", h("b", {}, show(now.correlation, 3))],
        [". Errors on unseen bursts: ", h("b", {}, percent(now.error))],
        `. The matched filter's, in theory: ${percent(least_error)}.`,
      );
    },
  });
}
