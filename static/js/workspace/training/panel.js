/** The training panel, which takes turns with the inspector beside the diagram. */

import { segmented } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { warning } from "../../lib/prose.js";
import { openExport } from "../exporting.js";
import { store } from "../state.js";
import { mountBar } from "./bar.js";
import { curvesTab } from "./curves.js";
import { experimentsTab } from "./experiments.js";
import { mistakesTab } from "./mistakes.js";
import { phasesTab } from "./phases.js";
import { followOpenModel, run } from "./run.js";
import { settingsTab } from "./settings.js";
import { mountTeaching } from "./teaching.js";

/** @type {Record<string, string>} */
const TITLES = {
  curves: "Curves",
  mistakes: "Mistakes",
  phases: "Phases",
  settings: "Settings",
  experiments: "Failures",
};
/** @type {Record<string, (until: AbortSignal) => HTMLElement>} */
const TABS = {
  curves: curvesTab,
  mistakes: mistakesTab,
  phases: phasesTab,
  settings: settingsTab,
  experiments: experimentsTab,
};

function exportTab() {
  const [{ model, step }, { tab, settings }] = [store.state, run.state];
  const path = `/models/${model.id}`;
  const call = {
    mistakes: { path: `${path}/evaluate`, body: { step } },
    phases: { path: `${path}/next-step`, body: { ...settings, step } },
  }[tab];
  const title = `${model.name}: ${TITLES[tab].toLowerCase()}`;
  openExport({
    title,
    element: byId("training-body").firstElementChild,
    calls: [call ?? { path: `${path}/history` }],
  });
}

export function mountTraining() {
  followOpenModel();
  mountBar();
  mountTeaching();
  const sides = segmented("Side panel", { inspector: "Inspector", training: "Training" }, (side) =>
    store.set({ side }),
  );
  const tabs = segmented("Training", TITLES, (tab) => run.set({ tab }));
  byId("sides").append(sides.element);
  byId("training-tabs").append(tabs.element);
  byId("export-training").addEventListener("click", exportTab);

  let closing = new AbortController();
  function openTab() {
    const [{ side }, { tab }] = [store.state, run.state];
    if (side === "training") store.set({ sliding: false });
    sides.show(side);
    tabs.show(tab);
    byId("inspector").hidden = side !== "inspector";
    byId("training-panel").hidden = side !== "training";
    closing.abort();
    closing = new AbortController();
    fill(byId("training-body"), side === "training" && TABS[tab](closing.signal));
  }
  store.watch(["side"], openTab);
  run.watch(["tab"], openTab);
  run.watch(["remark", "problem"], ({ remark, problem }) =>
    fill(
      byId("training-remarks"),
      remark && h("p", { class: "formula" }, remark),
      problem && warning(problem),
    ),
  );
}
