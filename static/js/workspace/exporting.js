/** Take a view away: as a picture, as data, or as the calls that fetch it. */

import { snapshot } from "../figures/snapshot.js";
import { send } from "../lib/api.js";
import { button, codeBlock, segmented } from "../lib/controls.js";
import { byId, download, fill, h } from "../lib/dom.js";
import { asCurl, asPython } from "../lib/snippets.js";
import { objectiveOf, sceneCall } from "./calls.js";
import { isLarge } from "./layers.js";
import { report } from "./notices.js";
import { store } from "./state.js";

/** @import { Call } from "../lib/api.js" */

const MAPS = ["activations", "selections", "gradients"];
const WRITERS = { curl: asCurl, python: asPython };

async function downloadTrace() {
  // A large network's weights and their gradients would pass the limit on an answer's size.
  const include = isLarge(store.state.model)
    ? MAPS
    : [...MAPS, "parameters", "parameter_gradients"];
  const fields = { include, ...objectiveOf(store.state), format: "npz" };
  const response = await send(sceneCall(store.state, "trace", fields));
  download(await response.blob(), "trace.npz");
}

/** @param {{title: string, element: HTMLElement, calls: Call[]}} view */
export function openExport({ title, element, calls }) {
  // Plain values are easier to use than the packed ones that the page asks for.
  const plain = calls.map(({ body, ...call }) => {
    const { encoding: _, ...fields } = body ?? {};
    return { ...call, body: body && fields };
  });
  const code = h("div", { class: "stack" });
  const languages = segmented("Language", { curl: "curl", python: "Python" }, choose);
  /** @param {keyof typeof WRITERS} language */
  function choose(language) {
    languages.show(language);
    fill(code, plain.map(WRITERS[language]).map(codeBlock));
  }
  choose("curl");
  fill(
    byId("export-body"),
    h("p", { class: "note" }, title),
    h(
      "div",
      { class: "row" },
      button("Picture (PNG)", async () =>
        download(await snapshot(element, title), "convscope.png"),
      ),
      button("Whole trace (.npz)", () => downloadTrace().catch(report)),
    ),
    h(
      "div",
      { class: "row spread" },
      h("h3", {}, "Fetch these numbers yourself"),
      languages.element,
    ),
    code,
  );
  byId("export").showModal();
}
