/** "Check numerically": a central difference beside the gradient from back-propagation. */

import { button } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { show } from "../../lib/format.js";
import { note, table } from "../../lib/prose.js";

/** @typedef {{analytic: number, numeric: number, nudge: number, verdict: "agrees" | "kink" | "differs"}} Check */

const VERDICTS = {
  agrees: "They agree.",
  kink: "The nudge flips a ReLU or changes a pooling winner, so the loss has a corner here and no single slope.",
  differs: "They differ by more than rounding usually explains.",
};

/**
 * Once asked for, the check stays on while the selection moves.
 * @param {() => void} refresh
 */
export function numericalCheck(refresh) {
  let wanted = false;
  function toggle() {
    wanted = !wanted;
    refresh();
  }
  return {
    fields: () => (wanted ? { check: true } : {}),
    /**
     * @param {Check | null} check
     * @param {string} label
     */
    show: (check, label) => [
      h("div", { class: "controls" }, button(label, toggle, { "aria-pressed": wanted })),
      check &&
        table(
          [],
          [
            ["back-propagation", show(check.analytic, 6)],
            [`(loss(x + h) − loss(x − h)) / 2h`, show(check.numeric, 6)],
          ],
        ),
      check &&
        note(h("b", {}, VERDICTS[check.verdict]), ` h is ${show(check.nudge, 1)}, in float64.`),
    ],
  };
}
