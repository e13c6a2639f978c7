/** The public REST API: the page's only way to the server. */

import { decodeTensors } from "./tensor.js";

export const ROOT = new URL("../../../", import.meta.url).href;
export const API = `${ROOT}api/v1`;

/** @typedef {{path: string, body?: any, method?: string, streams?: boolean, token?: string | null}} Call */

const LONGEST_SILENCE = 45_000;

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 when the server could not be reached.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {any} error */
function unreachable(error) {
  return error.name === "AbortError" ? error : new ApiError("The server cannot be reached.", 0);
}

/**
 * @param {Call} call
 * @param {AbortSignal} [signal]
 */
export async function send({ path, body, method, token }, signal) {
  // When Wi-Fi drops, a request may neither fail nor be answered. Only uploads may take their time.
  const silence = new AbortController();
  const timer =
    body instanceof Blob
      ? 0
      : setTimeout(() => silence.abort(new Error("silence")), LONGEST_SILENCE);
  const response = await fetch(API + path, {
    method: method ?? (body ? "POST" : "GET"),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
    signal: AbortSignal.any([silence.signal, ...(signal ? [signal] : [])]),
  })
    .catch((error) => Promise.reject(unreachable(error)))
    .finally(() => clearTimeout(timer));
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  // Anything but our own JSON comes from a proxy whose server is away.
  throw refusal ? new ApiError(refusal.detail, response.status) : unreachable(response);
}

/**
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(call, signal) {
  const response = await send(call, signal);
  return decodeTensors(await response.json().catch((error) => Promise.reject(unreachable(error))));
}

/**
 * Pass each line of a streamed answer to `onReport`, and return the last.
 * @param {Call} call
 * @param {(report: any) => void} onReport
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function follow(call, onReport, signal) {
  const body = /** @type {ReadableStream} */ ((await send(call, signal)).body);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  let last;
  for (;;) {
    const { value, done } = await reader
      .read()
      .catch((error) => Promise.reject(unreachable(error)));
    if (done) break;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      last = decodeTensors(JSON.parse(line));
      onReport(last);
    }
  }
  if (last?.error) throw new ApiError(last.error, 422);
  return last;
}
