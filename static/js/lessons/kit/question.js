/** "Predict, then check": the answer is computed when it is asked for. */

import { ApiError, ask } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { show } from "../../lib/format.js";
import { readNumber, Unreadable } from "./array-text.js";
import { complain } from "./stage.js";
import { store } from "./state.js";

/** @import { Call } from "../../lib/api.js" */
/** @import { State } from "./state.js" */

/**
 * Bring the template's `question(id)` to life.
 * @param {string} id
 * @param {object} problem
 * @param {Call[]} problem.calls
 * @param {(answers: any[]) => {answer: number | string, why: string}} problem.solve A choice's
 *   answer is its value, or the values of all that apply, joined by " and ".
 * @param {number} [problem.tolerance]
 * @param {{stage: string, state: State}} [problem.shown] Where to see it happen.
 */
export function question(id, { calls, solve, tolerance = 0.005, shown }) {
  /** @type {HTMLFormElement} */
  const form = byId(id);
  const [verdict, problem] = [byId(`${id}-verdict`), byId(`${id}-problem`)];

  function reveal() {
    store.set(structuredClone(shown?.state ?? {}));
    const target = byId(shown?.stage ?? id);
    target.dispatchEvent(new Event("wanted")); // while presenting, that turns to its slide
    target.scrollIntoView({ block: "center" });
    target.focus({ preventScroll: true });
  }

  async function check() {
    const guess = new FormData(form).getAll("guess").join(" and ");
    if (!guess.trim()) throw new Unreadable("make your prediction first.");
    const { answer, why } = solve(await Promise.all(calls.map((call) => ask(call))));
    const isNumber = typeof answer === "number";
    const isRight = isNumber ? Math.abs(readNumber(guess) - answer) <= tolerance : guess === answer;
    const headline = `${isRight ? "Right:" : "Not quite. It is"} ${isNumber ? show(answer) : answer}.`;
    form.dataset.right = String(isRight);
    fill(verdict, h("b", {}, headline), " ", why, " ", shown && button("Show me", reveal));
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    complain(problem);
    try {
      await check();
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof ApiError)) throw error;
      complain(problem, error.message);
    }
  });
}

/**
 * The answer to "which of these two?".
 * @param {Record<string, boolean>} holds By name.
 */
export function whichOf(holds) {
  const names = Object.keys(holds).filter((name) => holds[name]);
  return ["neither", `only ${names[0]}`, "both"][names.length];
}
