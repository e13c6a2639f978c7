/** The Failures tab: classic ways for training to go wrong, each one click away. */

import { ask } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { report } from "../notices.js";
import { createAndOpen } from "./copies.js";
import { run, showTraining } from "./run.js";
import { pause, train } from "./trainer.js";

/** @typedef {{id: string, title: string, summary: string, model: any}} StartingPoint */

const STEPS = 800;

/** @returns {Promise<{networks: StartingPoint[], experiments: StartingPoint[]}>} */
export const fetchStartingPoints = () => ask({ path: "/starting-points" });

/** @param {StartingPoint} experiment */
async function perform({ summary, model }) {
  await pause();
  await createAndOpen(model);
  run.set({ remark: summary });
  showTraining("curves");
  await train(STEPS);
}

export function experimentsTab() {
  const element = h("div", { class: "stack tight" });
  /** @param {StartingPoint} each */
  const card = (each) =>
    h(
      "article",
      { class: "card" },
      h(
        "h3",
        {},
        button(each.title, () => perform(each).catch(report), { class: "link" }),
      ),
      h("p", { class: "note" }, each.summary),
    );
  fetchStartingPoints().then(({ experiments }) => fill(element, experiments.map(card)), report);
  return element;
}
