/** An array in the lesson's state: type into a cell, paste a whole array, or edit it as text. */

import { button } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { show, showShape } from "../../lib/format.js";
import { nested, range, ravel, sizeOf, unravel } from "../../lib/tensor.js";
import { theme } from "../../lib/theme.js";
import { readArray, readNumber, Unreadable, writeArray } from "./array-text.js";
import { shapeOf, tensorOf } from "./arrays.js";
import { applyMarks, arrange, inCell, tinter } from "./cells.js";
import { attempt, problemPlace } from "./fields.js";
import { complain } from "./stage.js";
import { store } from "./state.js";

/** @import { Look, Marks } from "./cells.js" */

const MOST_CELLS = 400;
const MOST_AXES = 4;

/**
 * @param {string} text
 * @param {number} [rank]
 */
function readWithinLimits(text, rank) {
  const lists = readArray(text, rank);
  const shape = shapeOf(lists);
  if (sizeOf(shape) <= MOST_CELLS && shape.length <= MOST_AXES) return lists;
  const limit = `${MOST_CELLS} numbers on ${MOST_AXES} axes`;
  throw new Unreadable(`this is ${showShape(shape)}, and a figure holds at most ${limit}.`);
}

/**
 * A box that holds an array as text.
 * @param {string} key
 * @param {string} caption
 * @param {number | undefined} rank
 * @param {HTMLElement} problem
 */
export function arrayText(key, caption, rank, problem) {
  const box = h("textarea", { "aria-label": `${caption} as text`, spellcheck: "false" });
  /** @type {unknown} */
  let typed = null;
  box.addEventListener("input", () =>
    attempt(box, problem, () => {
      typed = readWithinLimits(box.value, rank);
      store.set({ [key]: typed });
    }),
  );
  store.watch([key], (state) => {
    if (state[key] === typed) return;
    attempt(box, problem, () => Object.assign(box, { value: writeArray(state[key]) }));
  });
  return box;
}

export class ArrayEditor {
  /** @type {HTMLInputElement[]} */
  #inputs = [];
  /** @type {HTMLElement[]} The inputs and the padding around them, in reading order. */
  #cells = [];
  /** @type {number[]} */
  #shape = [];
  #frame = { width: 0, value: 0 };
  /** @type {unknown} */
  #typed = null;
  #grid = h("div");
  #problem = problemPlace();
  #size = h("span", { class: "number" });

  /**
   * @param {string} key
   * @param {string} caption
   * @param {Look & {rank?: number}} [options]
   */
  constructor(key, caption, options = {}) {
    this.key = key;
    this.caption = caption;
    this.options = options;
    this.text = arrayText(key, caption, options.rank, this.#problem);
    this.toggle = button("Edit", () => this.#showText(Boolean(this.text.hidden)), {
      class: "link",
      "aria-label": `Edit ${caption} as text`,
    });
    this.#showText(false);
    const heading = h("figcaption", {}, caption, " ", this.#size, " ", this.toggle);
    const parts = [heading, this.#grid, this.text, this.#problem];
    this.element = h("figure", { class: "editor" }, parts);
    this.#grid.addEventListener("paste", (event) => this.#paste(event));
    store.watch([key], () => this.#show());
    theme.watch(["dark"], () => this.#tint());
  }

  /**
   * Surround a matrix with cells of padding. Marks then count those cells too.
   * @param {number} width
   * @param {number} value
   */
  pad(width, value) {
    if (width === this.#frame.width && value === this.#frame.value) return;
    this.#frame = { width, value };
    this.#layOut();
  }

  /** @param {Marks} marks */
  mark(marks) {
    applyMarks(this.#cells, marks);
  }

  /** @param {boolean} shown */
  #showText(shown) {
    this.text.hidden = !shown;
    this.toggle.ariaExpanded = String(shown);
  }

  #show() {
    const lists = store.state[this.key];
    const { shape, data } = tensorOf(lists);
    if (showShape(shape) !== showShape(this.#shape)) {
      this.#shape = shape;
      this.#size.textContent = `(${showShape(shape)})`;
      this.#inputs = range(data.length).map((cell) => this.#input(cell));
      this.#layOut();
    }
    if (lists !== this.#typed) {
      for (const [cell, input] of this.#inputs.entries())
        Object.assign(input, { value: inCell(data[cell]), ariaInvalid: null });
    }
    this.#tint();
  }

  #tint() {
    const { data } = tensorOf(store.state[this.key]);
    const tint = tinter(this.options.palette ?? "values", data);
    for (const [cell, input] of this.#inputs.entries()) {
      Object.assign(input.style, tint(data[cell]));
      input.title = show(data[cell], 7);
    }
    const isWide = this.#inputs.some((input) => input.value.length > 4);
    this.element.classList.toggle("wide", isWide);
  }

  #layOut() {
    const { width, value } = this.#frame;
    const padded = this.#shape.map((side) => side + 2 * width);
    this.#cells = range(sizeOf(padded)).map((cell) => {
      const index = unravel(cell, padded).map((i) => i - width);
      const isInside = index.every((i, axis) => i >= 0 && i < this.#shape[axis]);
      if (isInside) return this.#inputs[ravel(index, this.#shape)];
      return h("span", { class: "cell padding", title: "padding" }, inCell(value));
    });
    fill(this.#grid, arrange(padded, this.#cells, this.options));
  }

  /** @param {number} cell */
  #input(cell) {
    const name = `${this.caption} [${unravel(cell, this.#shape).join(", ")}]`;
    const input = h("input", { class: "cell", "aria-label": name, "data-key": name });
    input.addEventListener("focus", () => input.select());
    input.addEventListener("input", () => {
      attempt(input, this.#problem, () => {
        const { shape, data } = tensorOf(store.state[this.key]);
        this.#typed = nested({ shape, data: Array.from(data).with(cell, readNumber(input.value)) });
        store.set({ [this.key]: this.#typed });
      });
      if (!input.ariaInvalid && this.#inputs.some((other) => other.ariaInvalid))
        complain(this.#problem, "a marked cell is not a number, so its last value is used.");
    });
    return input;
  }

  /**
   * One number goes into its cell. Any more replace the whole array, by way of the text box.
   * @param {ClipboardEvent} event
   */
  #paste(event) {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (/^[^\s;[]*$/.test(pasted.trim()) && pasted.split(",").length < 3) return;
    event.preventDefault();
    this.text.value = pasted;
    this.text.dispatchEvent(new Event("input"));
    this.#showText(Boolean(this.text.ariaInvalid));
  }
}
