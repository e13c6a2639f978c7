/** A gradient of the reader's own, which has to have the shape of a layer's output. */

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
 * An editor for the state's `delta`, with a button that crops it or adds zeros until it fits.
 * @param {string} caption
 * @param {(state: State) => Call} forwards The call whose `output` it belongs to.
 */
export function deltaEditor(caption, forwards) {
  const { element } = new ArrayEditor("delta", caption, { rank: 2, palette: "gradients" });
  const problem = problemPlace();
  async function fit() {
    const [rows, columns] = (await ask(forwards(store.state))).output.shape;
    const { delta } = store.state;
    complain(problem);
    store.set({ delta: range(rows).map((r) => range(columns).map((c) => delta[r]?.[c] ?? 0)) });
  }
  const onclick = () => fit().catch((error) => complain(problem, error.message));
  element.append(h("div", { class: "when-stale" }, button("Resize δ to fit", onclick), problem));
  return element;
}
