/** A lesson's state. Whatever differs from the defaults is kept in the address. */

import { byId, fill } from "../../lib/dom.js";
import { Store } from "../../lib/store.js";
import { isRegular, shapeOf } from "./arrays.js";
import { mountClassroom } from "./classroom.js";

/** @typedef {Record<string, any>} State */

/** Browsers refuse to rewrite the address many times a second. */
const SHORTEST_INTERVAL = 350;

export const store = new Store(/** @type {State} */ ({}));

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * Start a lesson from its address.
 * @param {State} defaults The lesson's defaults. A null stands for a number that is not set.
 * @param {object} [options]
 * @param {string[]} [options.anyRank] Arrays that may have other axes than their default.
 * @param {State} [options.unshared] Defaults for what stays in this browser, such as a drawing.
 */
export function begin(defaults, { anyRank = [], unshared = {} } = {}) {
  store.set({ ...defaults, ...unshared, ...history.state, ...fromAddress(defaults, anyRank) });
  keepInAddress(defaults, Object.keys(unshared));
  mountClassroom(() => queryOf(defaults));

  byId("reset").addEventListener("click", () =>
    store.set({ ...structuredClone(defaults), ...unshared }),
  );
  for (const element of document.querySelectorAll("[data-when]")) {
    const [key, value] = String(element.getAttribute("data-when")).split("=");
    store.watch([key], (state) => element.toggleAttribute("hidden", String(state[key]) !== value));
  }
}

/**
 * @param {State} defaults
 * @param {string[]} anyRank
 */
function fromAddress(defaults, anyRank) {
  /** @type {State} */
  const given = {};
  const ignored = [];
  for (const [key, text] of new URLSearchParams(location.search)) {
    if (!Object.hasOwn(defaults, key)) continue;
    const value = typeof defaults[key] === "string" ? text : parse(text);
    if (isLike(value, defaults[key], anyRank.includes(key))) given[key] = value;
    else ignored.push(key);
  }
  if (ignored.length) {
    const cause = `This address has no usable value for ${ignored.join(", ")}`;
    fill(byId("address-problem"), `${cause}, so the lesson's own is shown.`);
  }
  return given;
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * @param {unknown} value
 * @param {unknown} model
 * @param {boolean} anyRank
 */
function isLike(value, model, anyRank) {
  if (typeof model === "string" || typeof model === "boolean") return typeof value === typeof model;
  const [shape, rank] = [shapeOf(value), shapeOf(model).length];
  const hasRank = anyRank ? shape.length > 0 : shape.length === rank;
  return hasRank && !shape.includes(0) && isRegular(value);
}

/**
 * @param {State} defaults
 * @param {string[]} unshared
 */
function keepInAddress(defaults, unshared) {
  let lastWritten = -SHORTEST_INTERVAL;
  let pending = 0;
  const query = () => queryOf(defaults);
  function write() {
    const entry = Object.fromEntries(unshared.map((key) => [key, store.state[key]]));
    history.replaceState(entry, "", location.pathname + (query() && `?${query()}`) + location.hash);
    lastWritten = performance.now();
  }
  store.watch([...Object.keys(defaults), ...unshared], () => {
    for (const link of document.querySelectorAll("a[data-same-state]"))
      Object.assign(link, { search: query() });
    clearTimeout(pending);
    pending = setTimeout(write, lastWritten + SHORTEST_INTERVAL - performance.now());
  });
}

/** @param {State} defaults */
const queryOf = (defaults) =>
  Object.keys(defaults)
    .filter((key) => !same(store.state[key], defaults[key]))
    .map((key) => `${key}=${encode(store.state[key])}`)
    .join("&");

/**
 * Brackets and commas stay as they are, so that a matrix can be read in the address.
 * @param {unknown} value
 */
const encode = (value) =>
  encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value)).replace(
    /%(2C|5B|5D)/g,
    decodeURIComponent,
  );
