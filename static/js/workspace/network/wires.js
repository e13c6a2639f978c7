/** The connections between columns. A stronger line stands for larger weights. */

import { svg } from "../../lib/dom.js";
import { range } from "../../lib/tensor.js";
import { HEADER } from "./layout.js";

/** @import { Tensor } from "../../lib/types.js" */
/** @import { State } from "../state.js" */
/** @import { Slot } from "./layout.js" */

/** @typedef {{from: Slot, to: Slot, source: number, tile: number, strength: number}} Wire */

const STRENGTHS = 4;
const MOST_WIRES_A_LAYER = 600;

/**
 * The middle of the left or right edge of the row that a tile stands in.
 * @param {Slot} slot
 * @param {number} tile
 * @param {boolean} right
 */
function anchor({ sheet, origin }, tile, right) {
  const [, y, , height] = sheet.tileBox(tile);
  return [origin.x + (right ? sheet.width + 1 : -1), origin.y + y + height / 2];
}

/** @param {Wire} wire */
function curve({ from, to, source, tile }) {
  const [[x1, y1], [x2, y2]] = [anchor(from, source, true), anchor(to, tile, false)];
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

/**
 * A shortcut arches over the columns that it skips.
 * @param {Slot} from
 * @param {Slot} to
 */
function arch(from, to) {
  const [x1, x2] = [from, to].map((slot) => slot.x + slot.width / 2);
  const top = HEADER - 6;
  return `M${x1} ${from.origin.y - 2}V${top + 4}q0-4 4-4H${x2 - 4}q4 0 4 4V${to.origin.y - 2}`;
}

/**
 * @param {Slot} from
 * @param {Slot} to
 * @param {Tensor} [weight]
 * @returns {Wire[]}
 */
function wiresBetween(from, to, weight) {
  const [sources, tiles] = [from.sheet.tiles, to.sheet.tiles];
  const looksUp = to.layer.rule === "lookup";
  if (
    !to.layer.parameter_count ||
    (to.layer.wiring !== "mixing" && !looksUp) ||
    to.shows === "classes"
  ) {
    return range(sources === tiles ? tiles : 0).map((tile) => ({
      from,
      to,
      source: tile,
      tile,
      strength: 0.5,
    }));
  }
  const read = to.layer.window && !looksUp ? to.layer.parameter_shapes.weight[1] : sources;
  const groups = sources / read;
  // Of a large layer's wires, an even sample gives the picture.
  const step = Math.ceil(Math.sqrt((read * tiles) / MOST_WIRES_A_LAYER));
  const size = weight ? weight.data.length / tiles / read : 0;
  const wires = [];
  for (let tile = 0; tile < tiles; tile += step) {
    for (let each = 0; each < read; each += step) {
      let squares = weight ? 0 : 1;
      for (let i = 0; weight && i < size; i++)
        squares += weight.data[(tile * read + each) * size + i] ** 2;
      const source = Math.floor(tile / (tiles / groups)) * read + each;
      wires.push({ from, to, source, tile, strength: Math.sqrt(squares) });
    }
  }
  const strongest = Math.max(...wires.map((wire) => wire.strength)) || 1;
  return wires.map((wire) => ({ ...wire, strength: weight ? wire.strength / strongest : 0 }));
}

export class Wires {
  /** @type {Wire[]} */
  #wires = [];
  #plain = range(STRENGTHS).map((level) =>
    svg("path", { style: { opacity: 0.08 + 0.11 * level } }),
  );
  #lit = svg("path", { class: "lit" });
  #shortcuts = svg("path", { class: "shortcut" });
  element = svg(
    "svg",
    { class: "wires", "aria-hidden": true },
    this.#plain,
    this.#shortcuts,
    this.#lit,
  );

  /**
   * @param {Slot[]} slots
   * @param {State} state
   */
  connect(slots, { trace }) {
    const arches = [];
    this.#wires = [];
    for (const [i, to] of slots.entries()) {
      const listsPrevious = to.layer === slots[i - 1]?.layer;
      for (const name of listsPrevious ? [to.layer.name] : to.layer.inputs) {
        const from = /** @type {Slot} */ (slots.find((slot) => slot.layer.name === name));
        const weight = trace?.parameters[to.layer.name]?.weight;
        // Stacked maps move to other rows, which straight wires would deny.
        const stacks = to.layer.inputs.length > 1 && to.layer.rule === "copy";
        if (from === slots[i - 1] && !stacks) this.#wires.push(...wiresBetween(from, to, weight));
        else arches.push(arch(from, to));
      }
    }
    this.#shortcuts.setAttribute("d", arches.join(""));
    for (const [level, path] of this.#plain.entries()) {
      const wires = this.#wires.filter(
        (wire) => Math.max(1, Math.ceil(wire.strength * STRENGTHS)) === level + 1,
      );
      const curves = wires.map(curve).join("");
      if (curves !== path.getAttribute("d")) path.setAttribute("d", curves);
    }
  }

  /**
   * Light the wires into one tile.
   * @param {[slot: Slot | undefined, tile: number]} end
   */
  light([slot, tile]) {
    const into = this.#wires.filter((wire) => wire.to === slot && wire.tile === tile);
    this.#lit.setAttribute("d", into.map(curve).join(""));
  }
}
