/** A canvas of maps: the one renderer for activations, gradients and filters. */

import { contextOf, h } from "../lib/dom.js";
import { themeColour } from "../lib/theme.js";
import { boundary, dots, ring, stamp, strokeAccent } from "./marks.js";
import { colourTable, shade } from "./palettes.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

/** @import { Palette } from "./palettes.js" */
/** @import { Sheet } from "./sheet.js" */

/**
 * @typedef {object} Picture
 * @property {ArrayLike<number>} values
 * @property {Palette} palette
 * @property {number | number[]} limit The magnitude of the strongest colour, or one for each tile.
 * @property {ArrayLike<number>} [field] Cells to outline.
 * @property {ArrayLike<number>} [lit] Cells to keep bright while the others fade.
 * @property {Iterable<number>} [winners]
 * @property {number} [chosen] The selected cell.
 * @property {number} [chosenTile]
 * @property {Map<number, string>} [stamps] A word to write across some tiles.
 *
 * @typedef {object} Behaviour
 * @property {(cell: number) => string} [describe] The tooltip's text.
 * @property {(cell: number | null) => void} [hover]
 * @property {(cell: number) => void} [pick]
 * @property {boolean} [byTile] Arrow keys move a whole tile at a time.
 */

const MARGIN = 3;
const FADED = 0x38000000;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class MapGrid {
  #chosen = -1;
  /** One pixel for each cell. Sharing one between grids would make each wait for the last to draw. */
  #atlas;

  /**
   * @param {Sheet} sheet
   * @param {string} label
   * @param {Behaviour} [behaviour]
   */
  constructor(sheet, label, behaviour = {}) {
    this.sheet = sheet;
    const [width, height] = [sheet.width, sheet.height].map((side) => Math.ceil(side) + 2 * MARGIN);
    this.element = h("canvas", {
      class: "maps",
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
      style: { width: `${width}px`, height: `${height}px`, margin: `${-MARGIN}px` },
      role: behaviour.pick ? "application" : "img",
      tabindex: behaviour.pick && 0,
      "aria-label": behaviour.pick ? `${label}. Arrow keys choose a cell.` : label,
      "data-key": label,
    });
    const cells = { width: sheet.across * sheet.columns, height: sheet.down * sheet.rows };
    this.#atlas = contextOf(h("canvas", cells), { willReadFrequently: true });
    this.#listen(behaviour);
  }

  /** @param {Picture} picture */
  paint(picture) {
    const { sheet, element } = this;
    const pen = contextOf(element, { willReadFrequently: true });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(MARGIN, MARGIN);
    pen.imageSmoothingEnabled = sheet.tile.width * devicePixelRatio < sheet.columns;
    this.#paintCells(pen, picture);
    if (picture.winners) dots(pen, sheet, picture.winners);
    for (const [tile, word] of picture.stamps ?? []) stamp(pen, sheet.tileBox(tile), word);
    if (picture.field)
      strokeAccent(pen, boundary(sheet, picture.field), sheet.tile.width > 90 ? 2 : 1);
    if (picture.chosenTile !== undefined) ring(pen, sheet.tileBox(picture.chosenTile));
    if (picture.chosen !== undefined) ring(pen, sheet.cellBox(picture.chosen));
    this.#chosen = picture.chosen ?? (picture.chosenTile ?? -1) * sheet.cellsPerTile;
    return element;
  }

  /**
   * Colour one pixel per cell, then let the canvas enlarge each tile.
   * @param {CanvasRenderingContext2D} pen
   * @param {Picture} picture
   */
  #paintCells(pen, { values, palette, limit, lit }) {
    const { tiles, rows, columns, across, down } = this.sheet;
    const colours = new Uint32Array(colourTable(palette).buffer);
    const image = new ImageData(across * columns, down * rows);
    const pixels = new Uint32Array(image.data.buffer);
    /** @param {number} tile */
    const corner = (tile) => [(tile % across) * columns, Math.floor(tile / across) * rows];
    for (let tile = 0, cell = 0; tile < tiles; tile++) {
      const [left, top] = corner(tile);
      const strongest = typeof limit === "number" ? limit : limit[tile];
      for (let y = top; y < top + rows; y++) {
        const start = y * across * columns + left;
        for (let pixel = start; pixel < start + columns; pixel++, cell++) {
          const colour = colours[shade(values[cell], strongest)];
          pixels[pixel] = lit && !lit[cell] ? (colour & 0xffffff) | FADED : colour;
        }
      }
    }
    this.#atlas.putImageData(image, 0, 0);
    Object.assign(pen, { fillStyle: themeColour("surface"), strokeStyle: themeColour("line") });
    for (let tile = 0; tile < tiles; tile++) {
      const [[left, top], box] = [corner(tile), this.sheet.tileBox(tile)];
      if (rows * columns > 1) pen.strokeRect(...box);
      if (lit) pen.fillRect(...box);
      pen.drawImage(this.#atlas.canvas, left, top, columns, rows, ...box);
    }
  }

  /** @param {Behaviour} behaviour */
  #listen({ describe, hover, pick, byTile = false }) {
    const { element, sheet } = this;
    /** @param {MouseEvent} event */
    function cellUnder({ clientX, clientY }) {
      const { left, top, width } = element.getBoundingClientRect();
      const zoom = width / element.offsetWidth; // presenting enlarges the page
      return sheet.cellNear((clientX - left) / zoom - MARGIN, (clientY - top) / zoom - MARGIN);
    }
    element.addEventListener("pointermove", (event) => {
      if (event.pointerType === "touch") return;
      if (describe) showTooltip(event, describe(cellUnder(event)));
      hover?.(cellUnder(event));
    });
    element.addEventListener("pointerleave", () => {
      hideTooltip();
      hover?.(null);
    });
    if (!pick) return;
    element.addEventListener("click", (event) => pick(cellUnder(event)));
    element.addEventListener("keydown", (event) => {
      const cell = event.altKey ? null : this.#cellAfter(event.key, byTile);
      if (cell === null) return;
      event.preventDefault();
      pick(cell);
    });
  }

  /**
   * @param {string} key
   * @param {boolean} byTile
   */
  #cellAfter(key, byTile) {
    const { sheet } = this;
    const tileStep = { PageUp: -1, PageDown: 1, Enter: 0 }[key];
    if (!ARROWS[key] && tileStep === undefined) return null;
    if (this.#chosen < 0) return sheet.cellNear(sheet.tile.width / 2, sheet.tile.height / 2);
    if (tileStep === undefined) {
      const [right, down] = ARROWS[key];
      return sheet.neighbour(
        this.#chosen,
        right * (byTile ? sheet.columns : 1),
        down * (byTile ? sheet.rows : 1),
      );
    }
    const cells = sheet.tiles * sheet.cellsPerTile;
    return (this.#chosen + cells + tileStep * sheet.cellsPerTile) % cells;
  }
}
