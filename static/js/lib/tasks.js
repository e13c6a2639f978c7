/** Ways to keep requests from piling up behind a fast hand. */

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Run `task` one at a time. Any number of calls during a run cause just one more, so a task that
 * reads the current state always ends on the newest.
 * @param {() => Promise<void>} task
 * @param {(error: any) => void} onError
 */
export function newestWins(task, onError) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch(onError);
    }
    running = false;
  };
}

/**
 * Call `act` at most once an interval: at once if it can be, and otherwise when the interval ends.
 * @param {number} milliseconds
 * @param {() => void} act
 */
export function throttled(milliseconds, act) {
  let resting = false;
  let wanted = false;
  function call() {
    wanted = resting;
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      if (wanted) call();
    }, milliseconds);
    act();
  }
  return call;
}

/** Slow work of which only the latest matters: starting again cancels what was running. */
export class Cancellable {
  #controller = new AbortController();

  /** @param {AbortSignal} [until] */
  constructor(until) {
    until?.addEventListener("abort", () => this.cancel());
  }

  /**
   * @param {(signal: AbortSignal) => Promise<void>} task
   * @param {(error: any) => void} onError
   */
  async start(task, onError) {
    this.cancel();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    await task(signal).catch((error) => signal.aborted || onError(error));
  }

  cancel() {
    this.#controller.abort();
  }
}
