/** One layer in the designer: its options as fields, and what they lead to. */

import { checkbox, iconButton } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { count, showShape } from "../../lib/format.js";
import { warning } from "../../lib/prose.js";

/** @import { Layer } from "../../lib/types.js" */

/** @typedef {{type: string, title: string, summary: string, joins: boolean, required: string[], defaults: Record<string, any>}} LayerType */
/** @typedef {Record<string, any>} Draft A layer as POST /models takes it. */

const EVERYDAY_OPTIONS = ["stride", "padding", "rate"];

/**
 * Read "3", "3, 5", "3x5", "same" or "[[1, 0], [0, 1]]". What is none of these goes to the
 * server as typed, which explains what would work.
 * @param {string} text
 */
function readOption(text) {
  const typed = text
    .trim()
    .replace(/^\((.*)\)$/, "$1")
    .replaceAll("−", "-");
  if (!typed) return undefined;
  if (Number.isFinite(Number(typed))) return Number(typed);
  try {
    return JSON.parse(typed.startsWith("[") ? typed : `[${typed.split(/[\s,x×]+/)}]`);
  } catch {
    return typed.toLowerCase();
  }
}

/** @param {unknown} value */
const writeOption = (value) =>
  Array.isArray(value)
    ? value.some(Array.isArray)
      ? JSON.stringify(value)
      : value.join(", ")
    : String(value ?? "");

/**
 * @param {Draft} draft Changed in place.
 * @param {LayerType} type
 * @param {{changed: () => void, move: (by: number) => void, remove: () => void}} on
 */
export function layerRow(draft, type, on) {
  /** @type {(key: string, value: unknown) => void} */
  function set(key, value) {
    draft[key] = value;
    on.changed();
  }

  /** @type {(key: string, read?: (text: string) => unknown) => HTMLElement} */
  function field(key, read = readOption) {
    const [label, usual] = [key.replaceAll("_", " "), type.defaults[key]];
    if (typeof usual === "boolean")
      return checkbox(label, draft[key] ?? usual, (checked) => set(key, checked));
    const placeholder = usual === null ? "auto" : writeOption(usual);
    const input = h("input", {
      type: "text",
      class: key,
      value: writeOption(draft[key]),
      placeholder,
      autocapitalize: "off",
    });
    input.addEventListener("input", () => set(key, read(input.value)));
    return h("label", { class: "field" }, h("span", {}, label), input);
  }

  const optional = Object.keys(type.defaults);
  const isEveryday = (/** @type {string} */ key) =>
    EVERYDAY_OPTIONS.includes(key) || (draft[key] ?? type.defaults[key]) !== type.defaults[key];
  const inputs = field("inputs", (text) =>
    text.trim() ? text.split(",").map((name) => name.trim()) : undefined,
  );
  const showsInputs = type.joins || draft.inputs;
  const rest = h(
    "span",
    { class: "more", hidden: true },
    optional.filter((key) => !isEveryday(key)).map((key) => field(key)),
    !showsInputs && inputs,
  );
  const more = h(
    "button",
    { type: "button", class: "link", "aria-label": `More options for ${draft.name}` },
    "more",
  );
  more.addEventListener("click", () => {
    rest.hidden = false;
    more.remove();
  });
  const name = h("input", {
    type: "text",
    class: "name",
    value: draft.name,
    "aria-label": `Name of this ${type.title} layer`,
  });
  name.addEventListener("input", () => set("name", name.value.trim() || undefined));

  const [facts, problem] = [h("div", { class: "facts number" }), h("div", { role: "status" })];
  const element = h(
    "li",
    { class: "layer-row" },
    h("b", { title: type.summary }, type.title),
    name,
    h(
      "div",
      { class: "options" },
      [...type.required, ...optional.filter(isEveryday)].map((key) => field(key)),
      showsInputs && inputs,
      more,
      rest,
    ),
    facts,
    h(
      "div",
      { class: "row tight" },
      iconButton("up", `Move ${draft.name} up`, () => on.move(-1)),
      iconButton("down", `Move ${draft.name} down`, () => on.move(1)),
      iconButton("close", `Remove ${draft.name}`, on.remove),
    ),
    problem,
  );

  /**
   * @param {Layer | undefined} layer Undefined from the first impossible layer on.
   * @param {string | undefined} message
   */
  function showResult(layer, message) {
    const cells = layer && [
      showShape(layer.output_shape),
      layer.parameter_count ? count(layer.parameter_count) : "",
      layer.multiply_adds ? count(layer.multiply_adds) : "",
      layer.receptive_field ? showShape(layer.receptive_field.size) : "",
    ];
    fill(
      facts,
      cells?.map((text) => h("span", {}, text)),
    );
    fill(problem, message && warning(message));
  }
  return { element, showResult };
}
