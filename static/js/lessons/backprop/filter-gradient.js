/** The filters' gradient, beside its numerical check. */

import { byId, fill, h } from "../../lib/dom.js";
import { counted, show } from "../../lib/format.js";
import { largestMagnitude, range, unravel } from "../../lib/tensor.js";
import { within } from "../kit/arrays.js";
import { listAt, numbers, sign } from "../kit/cells.js";
import { evaluate, products } from "../kit/maths.js";
import { slot, stage } from "../kit/stage.js";
import * as tiny from "../tiny-network.js";
import { backwards, GRADIENTS, selecting } from "./shared.js";

/** @import { Tensor } from "../../lib/types.js" */

/**
 * @param {{u_gradient: Tensor, u_numeric: Tensor, verdicts: string[]}} example
 */
function checkInWords({ u_gradient: analytic, u_numeric: numeric, verdicts }) {
  /** @param {string} verdict */
  const total = (verdict) => verdicts.filter((each) => each === verdict).length;
  const gap = largestMagnitude(listAt(analytic).map((value, i) => value - numeric.data[i]));
  if (total("agrees") === verdicts.length)
    return [h("b", {}, "They agree."), ` The largest gap is ${show(gap, 1)}.`];
  return [
    total("kink") > 0 && [
      h("b", {}, `The check does not apply to ${counted(total("kink"), "weight")} (hatched).`),
      " A nudge there breaks a tie or crosses ReLU's zero, so the loss has a corner and no single slope. ",
    ],
    total("differs") > 0 &&
      `For ${counted(total("differs"), "weight")} they differ beyond rounding.`,
  ];
}

export function filterGradient() {
  const [picture, filters] = [tiny.pictureEditor(), tiny.filterEditor()];
  const results = slot("stack");
  stage("filter", {
    view: h(
      "div",
      { class: "beside compact" },
      filters.element,
      picture.element,
      sign("→"),
      results,
    ),
    calls: (state) => [backwards(state), tiny.firstLayer(state)],
    redrawOn: ["weight"],
    draw([{ examples }, { windows, patches, laid }], state) {
      const [example] = examples;
      const { u_gradient: gradient, u_numeric: numeric, delta, verdicts } = example;
      const weight = within(state.weight, gradient.data.length);
      const [filter, channel, place] = unravel(weight, laid.shape);
      const tap = state.flip ? laid.shape[2] - 1 - place : place;
      const deltas = listAt(delta, filter);
      const stops = range(deltas.length).filter((stop) => deltas[stop] !== 0);
      const pixelsPerChannel = state.x1[0].flat().length;
      filters.mark({ lit: [weight] });
      picture.mark({
        lit: stops.map((stop) => channel * pixelsPerChannel + listAt(windows, stop)[tap]),
      });
      const unread = range(verdicts.length).filter((i) => verdicts[i] === "kink");
      fill(
        results,
        numbers("By back-propagation", gradient, { ...GRADIENTS, ...selecting("weight") }),
        numbers("By nudging", numeric, { ...GRADIENTS, marks: { lit: [weight], unread } }),
      );
      const pixels = stops.map((stop) => listAt(patches, channel, stop)[tap]);
      const working = products(
        stops.map((stop) => deltas[stop]),
        pixels,
      );
      evaluate("weight-gradient", working, gradient.data[weight]);
      fill(byId("check"), checkInWords(example));
    },
  });
}
