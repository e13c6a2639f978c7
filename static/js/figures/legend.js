/** A colour bar with the numbers at its ends. */

import { contextOf, h } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { colourTable, MIDDLE } from "./palettes.js";

/** @import { Palette } from "./palettes.js" */

export class Legend {
  #bar = h("canvas", { height: 1, "aria-hidden": true });
  #text = h("span", { class: "number" });
  /** @type {Uint8ClampedArray | null} */
  #shown = null;
  element = h("div", { class: "legend" }, this.#bar, this.#text);

  /**
   * @param {Palette} palette
   * @param {number} limit
   * @param {{signed?: boolean, prefix?: string, dark?: boolean}} [options]
   */
  show(palette, limit, { signed = palette !== "ink", prefix = "", dark } = {}) {
    const table = colourTable(palette, dark);
    const colours = table.slice(signed ? 0 : 4 * MIDDLE);
    if (table !== this.#shown || this.#bar.width !== colours.length / 4) {
      this.#bar.width = colours.length / 4;
      contextOf(this.#bar).putImageData(new ImageData(colours, this.#bar.width), 0, 0);
      this.#shown = table;
    }
    this.#text.textContent = `${prefix}${signed ? "±" : "0 to "}${show(limit, 2)}`;
    return this.element;
  }
}
