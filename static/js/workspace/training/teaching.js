/** "Learn from this drawing": a few steps on the current input, with the visitor's label. */

import { button, dropdown } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { nested } from "../../lib/tensor.js";
import { INPUT } from "../layers.js";
import { notify } from "../notices.js";
import { store } from "../state.js";
import { pause, train } from "./trainer.js";

const STEPS = 3;

export function mountTeaching() {
  const element = h("div", { class: "stack tight teaching" });
  byId("input-panel").append(element);
  let [shown, target] = ["", 0];

  async function teach() {
    await pause();
    const { trace } = store.state;
    if (!trace || trace.blank) return notify("Draw something first, then say what it is.");
    await train(STEPS, { teach: { input: nested(trace.activations[INPUT]), target } });
  }

  store.watch(["model"], ({ model }) => {
    const { classes, preparation } = model;
    const label = `Learn from this ${preparation.kind === "drawing" ? "drawing" : "input"}`;
    const key = JSON.stringify([classes, label]);
    if (key === shown) return;
    [shown, target] = [key, 0];
    /** @type {[string, string][]} */
    const choices = classes?.map((name, index) => [String(index), name]) ?? [];
    const picker = dropdown("It should say", choices, "0", (value) => {
      target = Number(value);
    });
    fill(element, classes && [picker, button(label, teach)]);
  });
}
