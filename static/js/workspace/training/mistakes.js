/** The Mistakes tab: a confusion matrix whose cells open the examples behind them. */

import { figure, pictureOf } from "../../figures/figure.js";
import { cellColours } from "../../figures/palettes.js";
import { ask } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { count, percent } from "../../lib/format.js";
import { formula, note, section } from "../../lib/prose.js";
import { newestWins, sleep } from "../../lib/tasks.js";
import { takesPictures } from "../layers.js";
import { report, showFailure } from "../notices.js";
import { store } from "../state.js";

/** @typedef {{true: number, predicted: number, indices: number[]}} Mistake */

const EXAMPLES_WHILE_TRAINING = 1000;
const PAUSE_WHILE_TRAINING = 700;

/**
 * @param {HTMLElement} element
 * @param {Mistake} mistake
 */
async function showExamples(element, mistake) {
  const { model } = store.state;
  const dataset = String(model.dataset);
  /** @param {number} index */
  const open = (index) => store.set({ source: { sample: { dataset, split: "test", index } } });
  open(mistake.indices[0]);
  const buttons = mistake.indices.map(async (index) => {
    const { input } = await ask({ path: `/datasets/${dataset}/test/${index}?encoding=int8` });
    const attributes = {
      type: "button",
      "aria-label": `Open sample ${index}`,
      onclick: () => open(index),
    };
    return h("button", attributes, takesPictures(model) ? pictureOf(input) : index);
  });
  const [actual, guessed] = [mistake.true, mistake.predicted].map(
    (index) => model.classes?.[index],
  );
  fill(
    element,
    section(
      `“${actual}” taken for “${guessed}”`,
      h("div", { class: "thumbnails" }, await Promise.all(buttons)),
    ),
  );
}

/**
 * @param {number[][]} confusion
 * @param {Mistake[]} mistakes
 * @param {(mistake: Mistake) => void} open
 */
function matrix(confusion, mistakes, open) {
  const names = store.state.model.classes ?? [];
  const worst = Math.max(1, ...mistakes.map((each) => confusion[each.true][each.predicted]));
  /** @type {(actual: number, guessed: number) => HTMLElement} */
  function cell(actual, guessed) {
    const total = confusion[actual][guessed];
    const mistake = mistakes.find((each) => each.true === actual && each.predicted === guessed);
    if (!mistake) return h("span", { class: "cell right" }, total || "");
    const label = `${total} of “${names[actual]}” taken for “${names[guessed]}”`;
    const attributes = {
      type: "button",
      "aria-label": label,
      title: label,
      "data-key": `${actual} ${guessed}`,
    };
    const style = cellColours("values", total, worst);
    return h(
      "button",
      { ...attributes, class: "cell", style, onclick: () => open(mistake) },
      total,
    );
  }
  const style = { gridTemplateColumns: `auto repeat(${names.length}, minmax(24px, 40px))` };
  const upright = names.some((name) => name.length > 2) ? " upright" : "";
  return h(
    "div",
    { class: "numbers confusion", style },
    h("span"),
    names.map((name) => h("span", { class: `name${upright}` }, name)),
    confusion.map((row, actual) => [
      h("span", { class: "name" }, names[actual]),
      row.map((_, guessed) => cell(actual, guessed)),
    ]),
  );
}

/** @param {AbortSignal} until */
export function mistakesTab(until) {
  const [summary, examples] = [h("div", { class: "stack" }, note("Measuring…")), h("div")];
  const open = (/** @type {Mistake} */ mistake) => showExamples(examples, mistake).catch(report);

  async function measure() {
    const { model, step, training } = store.state;
    if (until.aborted) return;
    const body = { step, ...(training && { examples: EXAMPLES_WHILE_TRAINING }) };
    const answer = await ask({ path: `/models/${model.id}/evaluate`, body });
    if (model.id !== store.state.model.id) return;
    fill(
      summary,
      formula(
        h("b", {}, percent(answer.accuracy)),
        ` of ${count(answer.examples)} test examples are right at step ${count(answer.step)}`,
      ),
      answer.confusion &&
        figure(
          "true class by row, predicted class by column",
          matrix(answer.confusion, answer.mistakes, open),
        ),
      answer.mistakes?.length > 0 &&
        note("Choose a coloured cell to see its mistakes pass through the network."),
    );
    if (training) await sleep(PAUSE_WHILE_TRAINING);
  }

  store.watch(
    ["model", "step", "training"],
    newestWins(measure, (error) => showFailure(summary, error)),
    until,
  );
  return h("div", { class: "stack" }, summary, examples);
}
