/**
 * Train in short requests. No connection then idles, new settings apply at once, and pausing or
 * closing the tab simply asks for no more.
 */

import { ApiError, follow } from "../../lib/api.js";
import { ownerKey } from "../../lib/owner.js";
import { sleep, throttled } from "../../lib/tasks.js";
import { report } from "../notices.js";
import { fetchModel } from "../opening.js";
import { store } from "../state.js";
import { modelToTrain } from "./copies.js";
import { reloadHistory, run } from "./run.js";

const SECONDS_PER_REQUEST = 0.5;
const MOST_STEPS_PER_REQUEST = 100_000;
/** The server thins its curves, so fetching them again keeps the page's from growing for ever. */
const MOST_POINTS = 1000;
const REDRAW_INTERVAL = 88;

let remaining = 0;
/** @type {Promise<void>} */
let finished = Promise.resolve();

/** Passes reports on to the page, several at a time when they come faster than is worth drawing. */
class Relay {
  /** @type {any[]} */
  #waiting = [];
  #flushSoon = throttled(REDRAW_INTERVAL, () => this.flush());

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /** @param {any} line */
  take(line) {
    this.#waiting.push(line);
    this.#flushSoon();
  }

  flush() {
    const [lines, { model }, { history }] = [this.#waiting.splice(0), store.state, run.state];
    if (lines.length === 0 || model.id !== this.id) return;
    const reports = lines.filter((line) => !line.done);
    const checks = reports
      .filter((line) => line.held_out)
      .map((line) => ({ step: line.step, ...line.held_out }));
    const [training, held_out] = [
      history.training.concat(reports),
      history.held_out.concat(checks),
    ];
    run.set({ history: { ...history, training, held_out } });
    store.set({ model: { ...model, step: lines.at(-1).step }, step: null });
  }
}

/** @param {object} [teach] */
async function keepTraining(teach) {
  const { id, step: first } = await modelToTrain();
  const relay = new Relay(id);
  try {
    for (let step = first; remaining > 0 && store.state.model.id === id; ) {
      const [{ settings, pace }, started] = [run.state, performance.now()];
      const steps = Math.min(remaining, pace ? Math.ceil(pace / 10) : MOST_STEPS_PER_REQUEST);
      const report_every = step < 100 ? 5 : 20;
      const fields = {
        steps,
        from_step: step,
        seconds: SECONDS_PER_REQUEST,
        report_every,
        evaluate: false,
      };
      const call = {
        path: `/models/${id}/train`,
        body: { ...(teach ? { teach, frozen: settings.frozen } : settings), ...fields },
        token: ownerKey(),
      };
      const last = await follow(call, (line) => relay.take(line));
      if (!last?.done) throw new ApiError("The server stopped answering.", 0);
      remaining -= last.step - step;
      step = last.step;
      if (run.state.history.training.length > MOST_POINTS) {
        relay.flush();
        await reloadHistory();
      }
      if (pace && remaining > 0) await sleep(started + (1000 * steps) / pace - performance.now());
    }
  } finally {
    relay.flush();
  }
}

/** Another tab, or a request that was cut off, may have taken the model further. */
export async function catchUp() {
  const latest = await fetchModel(store.state.model.id);
  if (latest.id === store.state.model.id && latest.step !== store.state.model.step)
    store.set({ model: latest });
  await reloadHistory();
}

/** @param {unknown} error */
function explainStop(error) {
  if (!(error instanceof ApiError) || error.status === 0) return report(error);
  const elsewhere =
    "Another tab has been training this model. Its steps are shown now; train again to go on from them.";
  run.set({ problem: error.status === 409 ? elsewhere : `Stopped: ${error.message}.` });
  store.set({ side: "training" });
}

/**
 * @param {number} steps Infinity plays until `pause`.
 * @param {object} [teach] One example, in place of the data set.
 */
export function train(steps, teach) {
  if (store.state.training) return finished;
  remaining = steps;
  run.set({ problem: "" });
  store.set({ training: true });
  finished = keepTraining(teach)
    .catch(explainStop)
    .then(catchUp)
    .catch(report)
    .finally(() => store.set({ training: false }));
  return finished;
}

export function pause() {
  remaining = 0;
  return finished;
}
