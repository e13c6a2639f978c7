/** The inspector: the selected unit's name and value, and one open tab about it. */

import { segmented } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { show, showPlace } from "../../lib/format.js";
import { ravel } from "../../lib/tensor.js";
import { openExport } from "../exporting.js";
import { channelOf } from "../focus.js";
import { wordsUnder } from "../input/words.js";
import { classOf } from "../layers.js";
import { store } from "../state.js";
import { fieldTab } from "./field.js";
import { gradientTab } from "./gradient.js";
import { subject } from "./live.js";
import { respondsTab } from "./responds.js";
import { valueTab } from "./value.js";
import { walker } from "./walker.js";
import { whatIfTab } from "./what-if.js";

/** @import { Part } from "./live.js" */

/** @type {Record<string, string>} */
const TITLES = {
  value: "Value",
  gradient: "Gradient",
  field: "Field",
  responds: "Responds to",
  "what-if": "What if",
};
/** @type {Record<string, (until: AbortSignal) => Part>} */
const TABS = {
  value: valueTab,
  gradient: gradientTab,
  field: fieldTab,
  responds: respondsTab,
  "what-if": whatIfTab,
};

function showHeading() {
  const chosen = subject();
  if (!chosen) return;
  const { model, layer, selection, trace, sliding, moving } = chosen;
  const [channel, ...position] = selection.unit;
  const map = trace?.exact ? channelOf(trace.activations[layer.name], channel) : undefined;
  const value = map?.data[ravel(position, map.shape)];
  const words = model.preparation.kind === "text" && wordsUnder(chosen, layer, position[0]);
  const name = classOf(model, selection);
  byId("inspected-kind").textContent =
    name === undefined ? layer.title : `${layer.title} for “${name}”`;
  byId("inspected-summary").textContent =
    `${layer.summary}${words ? ` Here it reads “${words}”.` : ""}`;
  byId("inspected").ariaLive = sliding || moving ? "off" : "polite";
  fill(
    byId("inspected"),
    showPlace(selection),
    typeof value === "number" && [" = ", h("b", {}, show(value, layer.rule === "share" ? 7 : 4))],
  );
}

export function mountInspector() {
  const tabs = segmented("Inspector", TITLES, (tab) => store.set({ tab }));
  byId("tabs").append(tabs.element);
  byId("walker").append(walker());
  store.watch(["selection", "trace"], showHeading);

  let closing = new AbortController();
  /** @type {Part} */
  let open;
  let opened = "";
  store.watch(["tab", "model"], ({ tab, model }) => {
    if (opened === `${tab} ${model.id}`) return;
    opened = `${tab} ${model.id}`;
    closing.abort();
    closing = new AbortController();
    open = TABS[tab](closing.signal);
    tabs.show(tab);
    fill(byId("tab-body"), open.element);
  });
  byId("export-inspector").addEventListener("click", () => {
    const title = `${byId("inspected").textContent}: ${TITLES[store.state.tab].toLowerCase()}`;
    openExport({ title, element: open.element, calls: open.calls() });
  });
}
