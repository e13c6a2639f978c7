/** The key that owns this browser's models, data sets and shared links. */

import { ask } from "./api.js";
import { remembered } from "./storage.js";

export const ownerKey = () => remembered.convscopeKey ?? null;

/** @param {string} key */
export function keepKey(key) {
  remembered.convscopeKey = key;
}

/**
 * Store something new on the server. A visitor's first such call gives them their key.
 * @param {string} path
 * @param {unknown} body
 */
export async function createOwned(path, body) {
  const { token, ...made } = await ask({ path, body, token: ownerKey() });
  keepKey(token);
  return made;
}
