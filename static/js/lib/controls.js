/** Small controls that look and behave the same everywhere. */

import { h, icon } from "./dom.js";

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Record<string, any>} [attributes]
 */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

/**
 * @param {string} symbol
 * @param {string} label
 * @param {() => void} onclick
 * @param {Record<string, any>} [attributes]
 */
export function iconButton(symbol, label, onclick, attributes = {}) {
  const named = { "aria-label": label, title: label, "data-key": label };
  return h(
    "button",
    { type: "button", class: "square", onclick, ...named, ...attributes },
    icon(symbol),
  );
}

/**
 * A row of buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {Record<Value, string>} choices
 * @param {(value: Value) => void} choose
 */
export function segmented(label, choices, choose) {
  const values = /** @type {Value[]} */ (Object.keys(choices));
  const buttons = values.map((value) => button(choices[value], () => choose(value)));
  return {
    element: h("div", { class: "segmented", role: "group", "aria-label": label }, buttons),
    /** @param {Value | null} chosen */
    show(chosen) {
      for (const [i, each] of buttons.entries()) each.ariaPressed = String(values[i] === chosen);
    },
  };
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} choices
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function dropdown(label, choices, chosen, choose) {
  const options = choices.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const select = h("select", { "data-key": label }, options);
  select.addEventListener("change", () => choose(select.value));
  return h("label", { class: "field" }, h("span", {}, label), select);
}

/**
 * @param {string} label
 * @param {{min: number, max: number, step: number, value: number, unit?: string}} range
 * @param {(value: number) => void} change
 */
export function slider(label, { unit = "", ...range }, change) {
  const input = h("input", { type: "range", "data-key": label, ...range });
  const readout = h("span", { class: "number", "aria-hidden": true });
  /** @param {number} value */
  const show = (value) => {
    input.valueAsNumber = value;
    readout.textContent = `${value}${unit}`.replace("-", "−");
  };
  input.addEventListener("input", () => {
    show(input.valueAsNumber);
    change(input.valueAsNumber);
  });
  show(range.value);
  return { element: h("label", { class: "slider" }, h("span", {}, label), input, readout), show };
}

/**
 * A number that is passed on only while it is valid. An empty field, where allowed, gives null.
 * @param {string} label
 * @param {number | null} value
 * @param {Record<string, any>} attributes Such as `min`, `step` and `required`.
 * @param {(value: any) => void} change
 */
export function numberField(label, value, attributes, change) {
  const input = h("input", {
    type: "number",
    "data-key": label,
    required: true,
    value,
    ...attributes,
  });
  input.addEventListener(
    "change",
    () => input.reportValidity() && change(input.value ? input.valueAsNumber : null),
  );
  return h("label", { class: "field" }, h("span", {}, label), input);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} change
 */
export function checkbox(label, checked, change) {
  const input = h("input", { type: "checkbox", "data-key": label, checked });
  input.addEventListener("change", () => change(input.checked));
  return h("label", { class: "check" }, input, label);
}

/** @param {string} code */
export function codeBlock(code) {
  const block = h("pre", { tabindex: 0 }, code);
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(block);
    // Plain http:// pages have no clipboard, which leaves the text selected for Ctrl-C.
    await navigator.clipboard?.writeText(code);
    copy.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
  return h("div", { class: "code" }, block, copy);
}
