/**
 * One observable object. Values are replaced, never changed in place, so `!==` detects a change.
 * @template {object} State
 */
export class Store {
  /** @type {Set<{keys: (keyof State)[], react: (state: State) => void}>} */
  #watchers = new Set();

  /** @param {State} state */
  constructor(state) {
    this.state = state;
  }

  /** @param {Partial<State>} changes */
  set(changes) {
    const before = this.state;
    const after = { ...before, ...changes };
    this.state = after;
    for (const watcher of [...this.#watchers]) {
      const affected = watcher.keys.some((key) => before[key] !== after[key]);
      if (affected && this.#watchers.has(watcher)) watcher.react(this.state);
    }
  }

  /**
   * Call `react` now, and again whenever one of `keys` changes.
   * @param {(keyof State)[]} keys
   * @param {(state: State) => void} react
   * @param {AbortSignal} [until]
   */
  watch(keys, react, until) {
    const watcher = { keys, react };
    this.#watchers.add(watcher);
    until?.addEventListener("abort", () => this.#watchers.delete(watcher));
    react(this.state);
  }
}
