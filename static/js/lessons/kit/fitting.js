/** Matrices of the reader's own whose shape has to follow from the other settings. */

import { ask } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { range } from "../../lib/tensor.js";
import { ArrayEditor } from "./array-editor.js";
import { problemPlace } from "./fields.js";
import { complain } from "./stage.js";
import { store } from "./state.js";

/** @import { Call } from "../../lib/api.js" */
/** @import { State } from "./state.js" */

/**
 * A button, shown while its figure cannot be computed, that crops a matrix or adds zeros.
 * @param {string} key In the state.
 * @param {string} symbol
 * @param {(state: State) => Promise<number[]>} shapeWanted
 */
export function fitButton(key, symbol, shapeWanted) {
  const problem = problemPlace();
  async function fit() {
    const [rows, columns] = await shapeWanted(store.state);
    const matrix = store.state[key];
    complain(problem);
    store.set({ [key]: range(rows).map((r) => range(columns).map((c) => matrix[r]?.[c] ?? 0)) });
  }
  const onclick = () => fit().catch((error) => complain(problem, error.message));
  return h("div", { class: "when-stale" }, button(`Resize ${symbol} to fit`, onclick), problem);
}

/**
 * An editor for the state's `delta`.
 * @param {string} caption
 * @param {(state: State) => Call} forwards The call whose `output` it belongs to.
 */
export function deltaEditor(caption, forwards) {
  const { element } = new ArrayEditor("delta", caption, { rank: 2, palette: "gradients" });
  element.append(
    fitButton("delta", "δ", async (state) => (await ask(forwards(state))).output.shape),
  );
  return element;
}
