/** "Learn from this drawing": a few steps on the current input, with the visitor's label. */

import { ask } from "../../lib/api.js";
import { button, dropdown } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { probability } from "../../lib/format.js";
import { nested } from "../../lib/tensor.js";
import { sceneCall } from "../calls.js";
import { INPUT, isLarge, valuesActions } from "../layers.js";
import { report } from "../notices.js";
import { store } from "../state.js";
import { pause, train } from "./trainer.js";

const STEPS = 3;

export function mountTeaching() {
  const element = h("div", { class: "stack tight teaching folded" });
  byId("input-panel").append(element);
  const outcome = h("p", { class: "note", role: "status" });
  let shown = "";
  let isChosen = false;

  async function teach() {
    await pause();
    const { trace } = store.state;
    if (!trace || trace.blank)
      return fill(outcome, "Give it an input first, then say what that is.");
    const target = Number(element.querySelector("select")?.value);
    fill(outcome, "Learning…");
    await train(STEPS, { input: nested(trace.activations[INPUT]), target });
    const after = await ask(sceneCall(store.state, "trace", { layers: [], with_input: false }));
    const [from, to] = [trace, after].map(({ prediction }) =>
      probability(prediction.probabilities[target]),
    );
    fill(outcome, `“${store.state.model.classes?.[target]}” went from ${from} to ${to}.`);
    outcome.scrollIntoView({ block: "nearest" });
  }

  store.watch(["model"], ({ model }) => {
    const { classes, preparation } = model;
    const label = `Learn from this ${preparation.kind === "drawing" ? "drawing" : "input"}`;
    // A player learns from rewards, and a copy of a large network would take much of one's quota.
    const isTeachable = classes && !valuesActions(model) && !isLarge(model);
    const key = JSON.stringify([classes, label, isTeachable]);
    if (key === shown) return;
    [shown, isChosen] = [key, false];
    /** @type {[string, string][]} */
    const choices = classes?.map((name, index) => [String(index), name]) ?? [];
    const picker = dropdown("It should say", choices, "0", () => {
      isChosen = true;
    });
    fill(element, isTeachable && [picker, button(label, () => teach().catch(report)), outcome]);
  });
  store.watch(["source"], () => fill(outcome));
  // Until the visitor picks a class, a stray click must not teach a wrong one.
  store.watch(["trace"], ({ model, trace }) => {
    const picker = element.querySelector("select");
    if (!picker || isChosen || !trace?.exact || !trace.prediction) return;
    const labelled = model.classes?.indexOf(trace.label ?? "") ?? -1;
    picker.value = String(labelled < 0 ? trace.prediction.index : labelled);
  });
}
