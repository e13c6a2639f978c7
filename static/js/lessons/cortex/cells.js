/** Hubel and Wiesel's experiment, on a textbook cell or on a trained filter. */

import { mapsFigure } from "../../figures/figure.js";
import { button } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { range, reshaped, unravel } from "../../lib/tensor.js";
import { sign } from "../kit/cells.js";
import { chart, marker, meter, zip } from "../kit/chart.js";
import { line, rangeField } from "../kit/fields.js";
import { evaluate } from "../kit/maths.js";
import { experiment, slot, stage } from "../kit/stage.js";
import { store } from "../kit/state.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { Tensor } from "../../lib/types.js" */
/** @import { State } from "../kit/state.js" */

/** @typedef {{angle: string, offset: string}} Keys Where the state keeps a bar. */

const RETINA = 190;
const FURTHEST = 6;

/**
 * Let the pointer carry the bar.
 * @param {HTMLElement} retina
 * @param {Keys} keys
 * @param {() => number} side The retina's side, in cells.
 */
function dragToMove(retina, keys, side) {
  /** @param {PointerEvent} event */
  function follow(event) {
    const box = retina.querySelector("canvas")?.getBoundingClientRect();
    if (!box || !retina.hasPointerCapture(event.pointerId)) return;
    const right = event.clientX - box.left - box.width / 2;
    const down = event.clientY - box.top - box.height / 2;
    const turn = (store.state[keys.angle] * Math.PI) / 180;
    const cells = ((right * Math.cos(turn) + down * Math.sin(turn)) * side()) / RETINA;
    store.set({
      [keys.offset]: Math.max(-FURTHEST, Math.min(FURTHEST, Math.round(2 * cells) / 2)),
    });
  }
  retina.addEventListener("pointerdown", (event) => {
    retina.setPointerCapture(event.pointerId);
    follow(event);
  });
  retina.addEventListener("pointermove", follow);
}

/**
 * The cells of the retina that the middle simple cell reads.
 * @param {Tensor} retina
 * @param {Tensor} field
 */
const fieldOn = ({ shape: [, ...size], data }, field) =>
  range(data.length).map((cell) =>
    Number(unravel(cell, size).every((i, k) => Math.abs(2 * i + 1 - size[k]) < field.shape[k])),
  );

/**
 * @param {string} id
 * @param {Keys} keys
 * @param {(state: State) => object} subject Which cell to probe.
 * @param {Children} [controls] For choosing it.
 */
export function probe(id, keys, subject, controls) {
  const [retinaSlot, cells, tuning] = [slot("retina"), slot("beside"), slot("beside whole")];
  let [side, best] = [1, { angle: 0, offset: 0 }];
  dragToMove(retinaSlot, keys, () => side);
  const chooseBest = () => store.set({ [keys.angle]: best.angle, [keys.offset]: best.offset });
  stage(id, {
    controls: line(
      controls,
      rangeField(keys.angle, "Angle", { min: 0, max: 180, step: 5, unit: "°" }),
      rangeField(keys.offset, "Position", { min: -FURTHEST, max: FURTHEST, step: 0.5 }),
      button("Its favourite bar", chooseBest),
    ),
    view: [retinaSlot, cells, tuning],
    calls: (state) => [
      experiment("cells", {
        angle: state[keys.angle],
        offset: state[keys.offset],
        ...subject(state),
      }),
    ],
    draw([{ retina, field, simple_cells, answers, favourite, by_angle, by_offset }], state) {
      [side, best] = [retina.shape[1], favourite];
      const peak = favourite.answer || 1;
      const look = { side: RETINA, field: fieldOn(retina, field), limit: 1 };
      fill(retinaSlot, mapsFigure("Retina", retina, { ...look, palette: "ink" }));
      const middle = Math.floor(simple_cells.data.length / 2);
      const meters = Object.entries(answers).map(([cell, value]) =>
        meter(`${cell} cell`, value / peak, value.toFixed(2)),
      );
      fill(
        cells,
        sign("⋆"),
        mapsFigure("Weights w", reshaped(field), { side: 110 }),
        sign("→"),
        mapsFigure("Simple cells", simple_cells, { side: 135, limit: peak, chosen: middle }),
        sign("→"),
        h("div", { class: "bars meters" }, meters),
      );

      /** @type {(caption: string, name: string, curve: any, at: number) => HTMLElement} */
      const tuningCurve = (caption, name, { at: xs, simple, complex }, at) =>
        chart(caption, {
          x: { name, range: [xs.data[0], xs.data.at(-1)] },
          y: { range: [0, peak] },
          lines: [
            marker(at),
            { name: "simple cell", points: zip(xs.data, simple.data), style: "second" },
            { name: "complex cell", points: zip(xs.data, complex.data), style: "first dashed" },
          ],
          width: 420,
          height: 150,
        });
      fill(
        tuning,
        tuningCurve("Turning the bar", "angle in degrees", by_angle, state[keys.angle]),
        tuningCurve("Moving the bar", "position in pixels", by_offset, state[keys.offset]),
      );
      evaluate(`${id}-simple`, null, answers.simple.toFixed(2));
    },
  });
}
