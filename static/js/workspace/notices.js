/** Tell the visitor what went wrong, and find the server again when it has gone. */

import { ApiError, ROOT } from "../lib/api.js";
import { iconButton } from "../lib/controls.js";
import { byId, fill, h } from "../lib/dom.js";
import { warning } from "../lib/prose.js";
import { sleep } from "../lib/tasks.js";
import { store } from "./state.js";

const notice = byId("notice");
let reconnecting = false;

/** @param {string} message */
export function notify(message) {
  const sentence = message[0].toUpperCase() + message.slice(1);
  fill(notice, h("p", {}, sentence), iconButton("close", "Dismiss", dismiss));
}

export const dismiss = () => fill(notice);

/** @param {unknown} error */
export function report(error) {
  if (!(error instanceof ApiError)) reportError(error);
  else if (error.status === 0) reconnect("The server cannot be reached.");
  else if (error.status === 503 && error.message.includes("busy")) reconnect("The server is busy.");
  else notify(error.message);
}

/**
 * @param {HTMLElement} element
 * @param {unknown} error
 */
export function showFailure(element, error) {
  if (error instanceof ApiError && error.status) fill(element, warning(error.message));
  else report(error);
}

/** @param {string} cause */
async function reconnect(cause) {
  if (reconnecting) return;
  reconnecting = true;
  notify(`${cause} Your work is kept, and the page will try again by itself.`);
  do
    await sleep(1000 * (1 + Math.random())); // so that a whole class does not return at once
  while (
    !(await fetch(`${ROOT}healthz`, { signal: AbortSignal.timeout(5000) }).catch(() => null))?.ok
  );
  reconnecting = false;
  dismiss();
  store.set({ connection: store.state.connection + 1 });
}
