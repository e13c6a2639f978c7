/** A part of the inspector that asks the server again whenever its subject changes. */

import { ask } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { newestWins, sleep } from "../../lib/tasks.js";
import { theme } from "../../lib/theme.js";
import { SCENE_KEYS } from "../calls.js";
import { layerNamed } from "../layers.js";
import { showFailure } from "../notices.js";
import { store } from "../state.js";

/** @import { Call } from "../../lib/api.js" */
/** @import { Children } from "../../lib/dom.js" */
/** @import { Layer } from "../../lib/types.js" */
/** @import { Selection, State } from "../state.js" */

/** @typedef {State & {selection: Selection, layer: Layer}} Subject */
/** @typedef {{element: HTMLElement, calls: () => Call[]}} Part */

/** The diagram comes first while the pen moves; five explanations a second are plenty to read. */
const PAUSE_WHILE_MOVING = 200;

/** @returns {Subject | null} */
export function subject() {
  const { state } = store;
  const { selection, model } = state;
  return selection && { ...state, selection, layer: layerNamed(model, selection.layer) };
}

/**
 * @param {AbortSignal} until
 * @param {(keyof State)[]} keys What it depends on, besides the scene and the selection.
 * @param {(subject: Subject) => Record<string, Call | false | null | undefined>} questions
 * @param {(subject: Subject, answers: Record<string, any>) => Children} render
 * @returns {Part & {refresh: () => void}}
 */
export function live(until, keys, questions, render) {
  const element = h("div", { class: "stack" });
  /** @type {Call[]} */
  let calls = [];
  let isInView = true;
  const observer = new IntersectionObserver((entries) => {
    isInView = entries[entries.length - 1].isIntersecting;
  });
  observer.observe(element);
  until.addEventListener("abort", () => observer.disconnect());

  async function update() {
    const asked = subject();
    if (!asked || until.aborted) return;
    const isFleeting = asked.moving || asked.training;
    if (isFleeting && !isInView) return;
    const named = Object.entries(questions(asked)).flatMap(([name, call]) =>
      call ? [{ name, call }] : [],
    );
    calls = named.map(({ call }) => call);
    const answers = await Promise.all(named.map(async ({ name, call }) => [name, await ask(call)]));
    fill(element, render(asked, Object.fromEntries(answers)));
    if (isFleeting) await sleep(PAUSE_WHILE_MOVING);
  }

  const refresh = newestWins(update, (error) => showFailure(element, error));
  let watching = false;
  theme.watch(["dark"], () => watching && refresh(), until);
  watching = true;
  store.watch([...SCENE_KEYS, "selection", "moving", "training", ...keys], refresh, until);
  return { element, calls: () => calls, refresh };
}

/**
 * @param {...Part} parts
 * @returns {Part}
 */
export const together = (...parts) => ({
  element: h(
    "div",
    { class: "stack" },
    parts.map((part) => part.element),
  ),
  calls: () => parts.flatMap((part) => part.calls()),
});
