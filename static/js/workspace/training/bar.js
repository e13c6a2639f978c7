/** The training bar: play, step, and the timeline. */

import { ask } from "../../lib/api.js";
import { byId, fill, icon } from "../../lib/dom.js";
import { percent, show } from "../../lib/format.js";
import { report } from "../notices.js";
import { store } from "../state.js";
import { startFromScratch } from "./copies.js";
import { run, showTraining } from "./run.js";
import { catchUp, pause, train } from "./trainer.js";

/** @import { Point } from "./run.js" */

/** Dragging stops only where it takes at most this many replayed steps to get. */
const LONGEST_REPLAY_WHILE_DRAGGING = 60;

/** @param {number} steps */
function start(steps) {
  const isWatching = store.state.side === "training" && run.state.tab !== "phases";
  // A few steps are best seen in the inspector, if that is open.
  if (store.state.walking || (!isWatching && steps > 10)) showTraining("curves");
  train(steps);
}

async function oneEpoch() {
  const { splits } = await ask({ path: `/datasets/${store.state.model.dataset}` });
  const { train_examples, batch_size } = run.state.settings;
  start(Math.ceil(Math.min(splits.train, train_examples ?? splits.train) / batch_size));
}

/** @param {number} step */
async function goTo(step) {
  await pause();
  const latest = store.state.model.step;
  store.set({ step: step >= 0 && step < latest ? Math.round(step) : null });
}

/** @param {number} step */
function quickToReach(step) {
  const stored = run.state.history.stored_steps;
  const [before, after] = [
    stored.findLast((each) => each <= step) ?? 0,
    stored.find((each) => each > step),
  ];
  if (step - before <= LONGEST_REPLAY_WHILE_DRAGGING || after === undefined) return step;
  return step - before < after - step ? before : after;
}

/**
 * @param {Point[]} points
 * @param {number} step
 */
export const pointAt = (points, step) => points.findLast((point) => point.step <= step);

function showPosition() {
  const { model, step } = store.state;
  const [now, { training, held_out }] = [step ?? model.step, run.state.history];
  for (const field of [byId("timeline"), byId("step-number")]) {
    field.max = model.step;
    field.disabled = model.step === 0;
    if (field.type === "range" || document.activeElement !== field) field.value = now;
  }
  byId("reset").disabled = now === 0;
  const [trained, checked] = [pointAt(training, now), pointAt(held_out, now)];
  const parts = [
    trained && `loss ${show(trained.loss, 2)}`,
    checked && `${percent(checked.accuracy)} of a test sample`,
  ];
  byId("readout").textContent = model.dataset
    ? parts.filter(Boolean).join(" · ")
    : "No data set to train on";
}

function showButtons() {
  const { model, step, training } = store.state;
  const label = training ? "Pause" : step === null ? "Train" : "Branch";
  const play = byId("play");
  if (play.textContent !== label) fill(play, icon(training ? "pause" : "play"), label);
  play.title = label === "Branch" ? "Train a copy from this step; the original run is kept" : "";
  play.disabled = !model.dataset;
  for (const id of ["step", "epoch", "phases"]) byId(id).disabled = !model.dataset;
}

export function mountBar() {
  /** @type {(id: string, type: string, act: (element: any) => unknown) => void} */
  const on = (id, type, act) =>
    byId(id).addEventListener(type, () => Promise.resolve(act(byId(id))).catch(report));
  let dragging = false;
  on("play", "click", () => (store.state.training ? pause() : start(Infinity)));
  on(
    "step",
    "click",
    () => byId("step-count").reportValidity() && start(byId("step-count").valueAsNumber),
  );
  on("epoch", "click", oneEpoch);
  on("reset", "click", () => goTo(0));
  on("phases", "click", () =>
    pause().then(() => showTraining(store.state.walking ? "curves" : "phases")),
  );
  on("scratch", "click", () =>
    pause()
      .then(startFromScratch)
      .then(() => showTraining("curves")),
  );
  on("step-number", "change", (field) => goTo(field.valueAsNumber));
  on("timeline", "pointerdown", () => (dragging = true));
  on("timeline", "keydown", () => (dragging = false));
  on("timeline", "input", ({ valueAsNumber: step }) => goTo(dragging ? quickToReach(step) : step));

  store.watch(["model", "step"], showPosition);
  run.watch(["history"], showPosition);
  store.watch(["model", "step", "training"], showButtons);
  store.watch(["walking"], ({ walking }) =>
    Object.assign(byId("phases"), { ariaPressed: walking }),
  );
  store.watch(["connection"], ({ connection }) => connection && catchUp().catch(report));
}
