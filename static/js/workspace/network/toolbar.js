/** The controls above the diagram. */

import { button, checkbox, dropdown, segmented } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { openExport } from "../exporting.js";
import { isLarge } from "../layers.js";
import { objectiveControls } from "../objective.js";
import { NO_WHAT_IFS, store } from "../state.js";
import { traceCall } from "../tracing.js";
import { CHANNELS_A_PAGE } from "./crop.js";
import { cropsCall } from "./overview.js";
import { mountPager } from "./pager.js";

/** @import { State } from "../state.js" */

const VIEWS = {
  activations: "Activations",
  gradients: "Gradients",
  parameters: "Filters",
  parameter_gradients: "Filter gradients",
};
const CAPTIONS = {
  activations: `Orange is positive, blue negative. ${matchMedia("(hover: none)").matches ? "Tap a cell" : "Hover over a cell, or click"} to have it explained.`,
  gradients: "Raising a violet cell raises the loss; raising a green one lowers it.",
  parameters: "Each row is one filter or unit, with a tile of weights for each map that it reads.",
  parameter_gradients: "Training lowers the violet weights and raises the green ones.",
};
const CROPPED = `${CHANNELS_A_PAGE} channels at a time, with large maps thinned. Click a cell to see its whole map.`;
/** @type {[string, string][]} */
const SCALES = [
  ["layer", "per layer"],
  ["map", "per map"],
  ["network", "overall"],
];

/** @param {State} state */
function showWhatIfs({ silence, overwrite, transform }) {
  const changes = silence.length + overwrite.length + Object.keys(transform).length;
  const undo = button("Undo", () => store.set(NO_WHAT_IFS), {
    class: "link",
    "aria-label": "Undo what-ifs",
  });
  fill(byId("what-ifs"), changes > 0 && [h("span", {}, counted(changes, "what-if")), undo]);
}

export function mountToolbar() {
  const views = segmented("View", VIEWS, (view) => store.set({ view }));
  const objective = objectiveControls();
  byId("views").append(views.element);
  byId("objective").append(objective);
  mountPager();
  store.watch(["view", "model"], ({ view, model }) => {
    views.show(view);
    objective.hidden = !view.endsWith("gradients");
    byId("caption").textContent =
      isLarge(model) && view === "activations" ? CROPPED : CAPTIONS[view];
  });
  store.watch(["model"], ({ model }) =>
    byId("network-panel").classList.toggle("large", isLarge(model)),
  );
  store.watch(["scale", "winners"], ({ scale, winners }) =>
    fill(
      byId("view-options"),
      checkbox("Pool winners", winners, (checked) => store.set({ winners: checked })),
      dropdown("Scale", SCALES, scale, (value) =>
        store.set({ scale: /** @type {State["scale"]} */ (value) }),
      ),
    ),
  );
  store.watch(["silence", "overwrite", "transform"], showWhatIfs);
  byId("export-network").addEventListener("click", () => {
    const { state } = store;
    const title = `${state.model.name}: ${VIEWS[state.view].toLowerCase()}`;
    openExport({
      title,
      element: byId("stage"),
      calls: [isLarge(state.model) ? cropsCall(state) : traceCall(state)],
    });
  });
}
