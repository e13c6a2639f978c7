/** The bicycle finder at work on one picture, generated or drawn. */

import { figure, mapsFigure, pictureOf } from "../../figures/figure.js";
import { Pad } from "../../figures/pad.js";
import { button } from "../../lib/controls.js";
import { fill, h, svg } from "../../lib/dom.js";
import { probability } from "../../lib/format.js";
import { reshaped } from "../../lib/tensor.js";
import { choiceField, line, rangeField, switchField } from "../kit/fields.js";
import { evaluate } from "../kit/maths.js";
import { above, experiment, slot, stage } from "../kit/stage.js";
import { store } from "../kit/state.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { State } from "../kit/state.js" */

/** @typedef {{x: number, y: number, score: number}} Part */

const SIDE = 48;
/** The radius of the ring that marks each part of a found bicycle. */
const RINGS = [9, 9, 6];
const PARTS = { wheel: "Wheel", handlebar: "Handlebar" };

/** @param {State} state */
export const recipeOf = ({ threshold, slack, seed }) => ({ threshold, slack, seed });

/** @param {State} state */
export const findGenerated = ({ subject, size, tilt, wheels, wobble, mirrored, ...state }) =>
  experiment("bicycle", { subject, size, tilt, wheels, wobble, mirrored, ...recipeOf(state) });

/**
 * Shapes over a picture, in its pixels.
 * @param {Children} shapes
 * @param {string} [classes]
 */
const overlay = (shapes, classes) =>
  svg("svg", { class: classes, viewBox: `-0.5 -0.5 ${SIDE} ${SIDE}`, "aria-hidden": true }, shapes);

/** @type {(parts: Part[], r: number) => SVGElement[]} */
const rings = (parts, r) => parts.map(({ x, y }) => svg("circle", { cx: x, cy: y, r }));

/** A pad with a faint outline of where the recipe expects the parts. */
function sketchPad() {
  const label = { role: "img", "aria-label": "A pad for drawing a bicycle", "data-testid": "pad" };
  const canvas = h("canvas", { class: "sketch", ...label });
  let image = "";
  function publish() {
    image = pad.toImage();
    store.set({ strokes: [...pad.strokes] });
  }
  const pad = new Pad(canvas, { start() {}, change: publish, end: publish });
  pad.tool.width = 1.8 / SIDE;
  store.watch(["strokes"], ({ strokes }) => {
    if (strokes.length && strokes.at(-1) === pad.strokes.at(-1)) return;
    pad.show(null, strokes);
    image = pad.toImage();
  });
  const outline = "M11.5 22.5a7 7 0 1 0 .01 0M35.5 22.5a7 7 0 1 0 .01 0M26.5 11.5h8M30.5 11.5l1 5";
  const guide = overlay(svg("path", { d: outline }), "guide");
  const clear = button("Clear", () => store.set({ strokes: [] }));
  const element = figure("Draw here", h("div", { class: "overlaid" }, canvas, guide), clear);
  return { element, image: () => image };
}

/**
 * A filter, its output, and the peaks in it.
 * @param {[part: string, name: string]} named
 * @param {any} finding
 */
function partFigure([part, name], { filters, scores, candidates }) {
  const map = mapsFigure(`${name} scores`, reshaped(scores[part]), { side: 192, limit: 1 });
  const canvas = /** @type {HTMLElement} */ (map.querySelector(".maps"));
  const frame = h("div", { class: "overlaid" });
  canvas.replaceWith(frame);
  frame.append(canvas, overlay(rings(candidates[part], 2.5)));
  const best = Math.max(...scores[part].data);
  map.append(`best ${best.toFixed(2)}`);
  return above(mapsFigure(`${name} filter`, reshaped(filters[part]), { side: 63 }), map);
}

export function finder() {
  const [pad, results] = [sketchPad(), slot("beside")];
  const styles = line(
    rangeField("size", "Size", { min: 0.5, max: 1.1, step: 0.05 }),
    rangeField("tilt", "Tilt", { min: -180, max: 180, step: 5, unit: "°" }),
    rangeField("wheels", "Front wheel", { min: 0.6, max: 1.7, step: 0.05 }),
    rangeField("wobble", "Wobble", { min: 0, max: 3, step: 0.25 }),
    switchField("mirrored", "Facing left"),
  );
  store.watch(["subject"], ({ subject }) => {
    styles.hidden = subject === "drawing";
    pad.element.hidden = !styles.hidden;
  });
  stage("finder", {
    controls: [
      line(
        choiceField("subject", "Picture", [
          ["bicycle", "Bicycle"],
          ["jumble", "Loose parts"],
          ["glasses", "Glasses"],
          ["cart", "Cart"],
          ["drawing", "My drawing"],
        ]),
        rangeField("threshold", "Threshold", { min: 0.2, max: 0.9, step: 0.05 }),
        rangeField("slack", "Slack", { min: 1, max: 24, unit: " px" }),
      ),
      styles,
    ],
    view: [pad.element, results],
    calls: (state) => [
      state.subject === "drawing"
        ? experiment("bicycle", { image: pad.image(), ...recipeOf(state) })
        : findGenerated(state),
    ],
    draw([finding]) {
      const { picture, candidates, bicycle } = finding;
      const canvas = pictureOf(picture);
      canvas.classList.add("photo");
      const corners = bicycle?.map((/** @type {Part} */ { x, y }) => `${x},${y}`).join(" ");
      const marks = overlay([
        bicycle?.map((/** @type {Part} */ part, /** @type {number} */ i) =>
          rings([part], RINGS[i]),
        ),
        bicycle && svg("polygon", { points: corners }),
      ]);
      const verdicts = h(
        "p",
        { class: "reading", "data-testid": "verdicts" },
        ["Recipe: ", h("b", {}, bicycle ? "a bicycle" : "no bicycle"), h("br")],
        ["Network: ", h("b", {}, probability(finding.probability)), " bicycle"],
      );
      fill(
        results,
        figure("What both methods see", h("div", { class: "overlaid" }, canvas, marks), verdicts),
        Object.entries(PARTS).map((named) => partFigure(named, finding)),
      );
      const checks = [candidates.wheel.length > 1, candidates.handlebar.length > 0, bicycle];
      const answers = checks.map((passed) => (passed ? "yes" : "no"));
      evaluate("logic", answers.join(" and "), answers[2]);
    },
  });
}
