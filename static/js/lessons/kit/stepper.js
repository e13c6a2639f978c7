/** Previous, play and next, for a key of the state that counts through a figure's steps. */

import { iconButton } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { within } from "./arrays.js";
import { store } from "./state.js";

export class Stepper {
  #count = 1;
  #timer = 0;
  #buttons = h("div", { class: "row tight" });
  #readout = h("span", { class: "note number" });

  /**
   * @param {string} key
   * @param {string} noun What one step is called.
   * @param {number} [interval] Milliseconds between steps while playing.
   */
  constructor(key, noun, interval = 700) {
    this.key = key;
    this.noun = noun;
    this.interval = interval;
    this.element = h("div", { class: "row stepper" }, this.#buttons, this.#readout);
    this.#showButtons();
  }

  /**
   * Say how many steps there are now, and get the current one.
   * @param {number} count
   */
  among(count) {
    this.#count = count;
    this.#readout.textContent = `${this.noun} ${this.#current + 1} of ${count}`;
    return this.#current;
  }

  /** @param {number} step */
  choose = (step) => {
    this.#pause();
    store.set({ [this.key]: (step + this.#count) % this.#count });
  };

  /** Run to the last step, from the first if that is where we are. */
  play = () => {
    this.choose(this.#current + 1);
    this.#timer = setInterval(() => {
      if (this.#current === this.#count - 1) this.#pause();
      else store.set({ [this.key]: this.#current + 1 });
    }, this.interval);
    this.#showButtons();
  };

  get #current() {
    return within(store.state[this.key], this.#count);
  }

  #pause = () => {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#showButtons();
  };

  #showButtons() {
    const sameButton = { "data-key": "play" };
    fill(
      this.#buttons,
      iconButton("back", `Previous ${this.noun}`, () => this.choose(this.#current - 1)),
      this.#timer
        ? iconButton("pause", "Pause", this.#pause, sameButton)
        : iconButton("play", "Play", this.play, sameButton),
      iconButton("next", `Next ${this.noun}`, () => this.choose(this.#current + 1)),
    );
  }
}
