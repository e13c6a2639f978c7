/** A live figure: its controls change the state, the server computes, and `draw` shows the answer. */

import { ApiError, ask } from "../../lib/api.js";
import { byId, fill, h } from "../../lib/dom.js";
import { asCurl } from "../../lib/snippets.js";
import { newestWins, sleep } from "../../lib/tasks.js";
import { theme } from "../../lib/theme.js";
import { same, store } from "./state.js";

/** @import { Call } from "../../lib/api.js" */
/** @import { Children } from "../../lib/dom.js" */
/** @import { State } from "./state.js" */

const RETRY_AFTER = 1000;
/** A figure that is out of view lets those in view go first. */
const PAUSE_OUT_OF_VIEW = 150;

/**
 * @param {string} route
 * @param {object} body
 * @returns {Call}
 */
export const experiment = (route, body) => ({ path: `/lessons/${route}`, body });

/** A place in a figure that `draw` fills. It fades while it no longer matches the controls. */
export const slot = (classes = "") => h("div", { class: `slot ${classes}` });

/**
 * Write a message as a sentence, or clear it.
 * @param {Element} place
 * @param {string} [message]
 */
export function complain(place, message) {
  fill(
    place,
    message?.replace(/^[a-z]/, (first) => first.toUpperCase()),
  );
}

/**
 * The API names its own fields and layers, which a lesson's reader has never seen.
 * @param {string} message
 */
const inLessonWords = (message) =>
  message.replace(/^layer '\w+': /, "").replace("output_gradient", "δ");

/**
 * Bring the template's `stage(id)` to life.
 * @param {string} id
 * @param {object} figure
 * @param {Children} [figure.controls]
 * @param {Children} figure.view
 * @param {(state: State) => Call[]} figure.calls They are sent again only when they change.
 * @param {string[]} [figure.redrawOn] The keys that `draw` reads but the calls do not.
 * @param {(answers: any[], state: State) => void} figure.draw
 */
export function stage(id, { controls, view, calls, redrawOn = [], draw }) {
  const element = byId(id);
  const [problem, code] = [element.querySelector(".problem"), element.querySelector("pre")];
  fill(element.querySelector(".controls"), controls);
  fill(element.querySelector(".view"), view);
  /** @type {{calls: Call[], answers: any[]} | null} */
  let known = null;
  /** @type {unknown} */
  let wanted = null;

  async function update() {
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom < 0.15 * innerHeight || top > 0.85 * innerHeight) await sleep(PAUSE_OUT_OF_VIEW);
    const { state } = store;
    const [asked, reason] = [calls(state), wanted];
    try {
      if (!known || !same(asked, known.calls)) {
        fill(code, asked.map(asCurl).join("\n\n"));
        known = { calls: asked, answers: await Promise.all(asked.map((call) => ask(call))) };
      }
      draw(known.answers, state);
      report();
    } finally {
      element.ariaBusy = String(reason !== wanted);
    }
  }

  /** @param {Error} [error] */
  function report(error) {
    element.classList.toggle("stale", Boolean(error));
    complain(problem, error && inLessonWords(error.message));
    if (error && !(error instanceof ApiError)) reportError(error);
    else if (error && [0, 503].includes(error.status)) setTimeout(refresh, RETRY_AFTER);
  }

  const refresh = newestWins(update, report);
  function onChange() {
    const now = [calls(store.state), redrawOn.map((key) => store.state[key]), theme.state.dark];
    if (same(now, wanted)) return;
    wanted = now;
    element.ariaBusy = "true";
    refresh();
  }
  store.watch(Object.keys(store.state), onChange);
  theme.watch(["dark"], onChange);
}

/**
 * Parts of a view that stay side by side while there is room.
 * @param {...Children} parts
 */
export const beside = (...parts) => h("div", { class: "beside" }, ...parts);

/**
 * Parts of a view, one above the other.
 * @param {...Children} parts
 */
export const above = (...parts) => h("div", { class: "stack" }, ...parts);
