/** The key that owns this browser's models, data sets and shared links. */

import { remembered } from "../lib/storage.js";

export const ownerKey = () => remembered.convscopeKey ?? null;

/** @param {string} key */
export function keepKey(key) {
  remembered.convscopeKey = key;
}
