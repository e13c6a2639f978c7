/** "Learn from this drawing": a few steps on the current input, with the visitor's label. */

import { button, dropdown } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { nested } from "../../lib/tensor.js";
import { INPUT, valuesActions } from "../layers.js";
import { notify } from "../notices.js";
import { store } from "../state.js";
import { pause, train } from "./trainer.js";

const STEPS = 3;

export function mountTeaching() {
  const element = h("div", { class: "stack tight teaching" });
  byId("input-panel").append(element);
  let shown = "";
  let isChosen = false;

  async function teach() {
    await pause();
    const { trace } = store.state;
    if (!trace || trace.blank) return notify("Draw something first, then say what it is.");
    const target = Number(element.querySelector("select")?.value);
    await train(STEPS, { input: nested(trace.activations[INPUT]), target });
  }

  store.watch(["model"], ({ model }) => {
    const { classes, preparation } = model;
    const label = `Learn from this ${preparation.kind === "drawing" ? "drawing" : "input"}`;
    const key = JSON.stringify([classes, preparation.kind]);
    if (key === shown) return;
    [shown, isChosen] = [key, false];
    /** @type {[string, string][]} */
    const choices = classes?.map((name, index) => [String(index), name]) ?? [];
    const picker = dropdown("It should say", choices, "0", () => {
      isChosen = true;
    });
    fill(element, classes && !valuesActions(model) && [picker, button(label, teach)]);
  });
  // Until the visitor picks a class, a stray click must not teach a wrong one.
  store.watch(["trace"], ({ model, trace }) => {
    const picker = element.querySelector("select");
    if (!picker || isChosen || !trace?.exact || !trace.prediction) return;
    const labelled = model.classes?.indexOf(trace.label ?? "") ?? -1;
    picker.value = String(labelled < 0 ? trace.prediction.index : labelled);
  });
}
