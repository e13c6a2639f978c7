/** The diagram's last column: a probability bar for each class. */

import { h } from "../../lib/dom.js";
import { probability, show } from "../../lib/format.js";
import { roving } from "../../lib/roving.js";
import { range, ravel, unravel } from "../../lib/tensor.js";
import { layerNamed, valuesActions } from "../layers.js";
import { select, store } from "../state.js";
import { frame } from "./column.js";

/** @import { State } from "../state.js" */
/** @import { Slot } from "./layout.js" */

export class ClassColumn {
  /** @type {number[]} The class in each row. */
  #listed = [];

  /** @param {Slot} slot */
  constructor(slot) {
    const { model } = store.state;
    const [layer, { sheet }] = [layerNamed(model, slot.layer.name), slot];
    this.slot = slot;
    this.layer = layer;
    this.rows = range(sheet.tiles).map((row) => this.#row(row));
    const total = model.classes?.length ?? 0;
    const meaning = valuesActions(model) ? "expected reward" : "probabilities";
    const detail = total > sheet.tiles ? `top ${sheet.tiles} of ${total}` : meaning;
    const body = h(
      "div",
      { style: { width: `${sheet.width}px` } },
      this.rows.map((row) => row.element),
    );
    this.loss = h("div", { class: "legend number" });
    this.element = frame(
      slot,
      layer.rule === "share" ? layer.name : valuesActions(model) ? "actions" : "classes",
      [detail],
      roving(body),
      this.loss,
    );
  }

  /** @param {number} row */
  #row(row) {
    const [layer, { sheet }] = [this.layer, this.slot];
    const place = () => ({
      layer: layer.name,
      unit: unravel(this.#listed[row] ?? row, layer.output_shape),
    });
    const [label, bar, share] = [h("b"), h("i"), h("span", { class: "number" })];
    const element = h(
      "button",
      {
        type: "button",
        class: "class-row",
        style: { top: `${sheet.tileBox(row)[1]}px` },
        onclick: () => select(place()),
        onpointerenter: (/** @type {PointerEvent} */ event) =>
          event.pointerType !== "touch" && store.set({ hover: place() }),
        onpointerleave: () => store.set({ hover: null }),
        onkeyup: (/** @type {KeyboardEvent} */ { key }) =>
          key.startsWith("Arrow") && select(place()),
      },
      label,
      " ",
      share,
      h("span", { class: "track" }, bar),
    );
    return { element, label, bar, share };
  }

  /** @param {State} state */
  paint({ model, trace, selection, view }) {
    const { prediction, blank, target, loss } = trace ?? {};
    if (!prediction) return;
    const { probabilities } = prediction;
    const { layer } = this;
    const rewards = valuesActions(model) ? trace?.activations[layer.name]?.data : undefined;
    // Whatever a network makes of an empty pad, silence or no words is no claim about anything.
    const isEmpty = blank && model.preparation.kind !== "values";
    const backward = view.endsWith("gradients") && loss !== undefined;
    this.#listed = range(probabilities.length);
    if (probabilities.length > this.rows.length)
      this.#listed.sort((a, b) => probabilities[b] - probabilities[a]);
    const chosen = selection?.layer === layer.name ? ravel(selection.unit, layer.output_shape) : -1;
    for (const [row, { element, label, bar, share }] of this.rows.entries()) {
      const index = this.#listed[row];
      const name = `${model.classes?.[index]}${backward && index === target ? " ◎" : ""}`;
      if (label.textContent !== name) label.textContent = name;
      const value = (rewards ?? probabilities)[index];
      share.textContent = isEmpty ? "–" : rewards ? show(value, 3) : probability(value);
      // Rewards run from −1 for a miss to 1 for a catch.
      const length = rewards ? Math.max(0, Math.min(1, (value + 1) / 2)) : value;
      bar.style.scale = `${isEmpty ? 0 : length} 1`;
      element.title = `${model.classes?.[index]}: ${show(value, 7)}`;
      element.classList.toggle("predicted", index === prediction.index && !blank);
      element.classList.toggle("chosen", index === chosen);
    }
    this.loss.textContent = backward ? `◎ loss ${show(loss, 3)}` : "";
  }
}
