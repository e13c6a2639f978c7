/**
 * A sheet lays an array out as tiles of cells, and knows where each one is. Cells are numbered in
 * the array's own reading order, so a flat index means the same in the data and on the screen.
 */

import { sizeOf } from "../lib/tensor.js";

/** @typedef {{tiles: number, rows: number, columns: number}} Tiling */
/** @typedef {{across: number, width: number, height: number, gapX: number, gapY: number}} Spacing */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */

/**
 * One tile per channel. A signal is a strip, and a volume's slices are stacked.
 * @param {number[]} shape
 * @returns {Tiling}
 */
export const tilingOf = ([tiles, ...size]) => ({
  tiles,
  rows: sizeOf(size.slice(0, -1)),
  columns: size.at(-1) ?? 1,
});

/**
 * The size of a tile whose longer side is `side`. A strip keeps enough thickness to be seen.
 * @param {Tiling} tiling
 * @param {number} side
 */
export function tileSize({ rows, columns }, side) {
  /** @param {number} cells */
  const length = (cells) =>
    Math.floor(Math.max((side * cells) / Math.max(rows, columns), Math.min(side, 14)));
  return { width: length(columns), height: length(rows) };
}

export class Sheet {
  /**
   * @param {Tiling} tiling
   * @param {Spacing} spacing
   */
  constructor({ tiles, rows, columns }, { across, width, height, gapX, gapY }) {
    this.tiles = tiles;
    this.rows = rows;
    this.columns = columns;
    this.cellsPerTile = rows * columns;
    this.across = Math.min(across, tiles);
    this.down = Math.ceil(tiles / across);
    this.tile = { width, height };
    this.pitch = { x: width + gapX, y: height + gapY };
    this.width = this.across * this.pitch.x - gapX;
    this.height = this.down * this.pitch.y - gapY;
  }

  /**
   * @param {number} tile
   * @returns {Box}
   */
  tileBox(tile) {
    const x = Math.round((tile % this.across) * this.pitch.x);
    const y = Math.round(Math.floor(tile / this.across) * this.pitch.y);
    return [x, y, this.tile.width, this.tile.height];
  }

  /**
   * @param {number} cell
   * @returns {Box}
   */
  cellBox(cell) {
    const [x, y] = this.tileBox(Math.floor(cell / this.cellsPerTile));
    const [width, height] = [this.tile.width / this.columns, this.tile.height / this.rows];
    const row = Math.floor(cell / this.columns) % this.rows;
    return [x + (cell % this.columns) * width, y + row * height, width, height];
  }

  /**
   * The cell nearest to a point, so that a finger in a gap still picks something.
   * @param {number} x
   * @param {number} y
   */
  cellNear(x, y) {
    /** @type {(value: number, count: number) => number} */
    const within = (value, count) => Math.max(0, Math.min(count - 1, Math.floor(value)));
    const { pitch, tile } = this;
    const across = within((x + (pitch.x - tile.width) / 2) / pitch.x, this.across);
    const down = within((y + (pitch.y - tile.height) / 2) / pitch.y, this.down);
    const index = Math.min(down * this.across + across, this.tiles - 1);
    const [left, top] = this.tileBox(index);
    const row = within(((y - top) / tile.height) * this.rows, this.rows);
    const column = within(((x - left) / tile.width) * this.columns, this.columns);
    return index * this.cellsPerTile + row * this.columns + column;
  }

  /**
   * The neighbour in one direction, crossing into the next tile at an edge.
   * @param {number} cell
   * @param {number} right
   * @param {number} down
   */
  neighbour(cell, right, down) {
    const tile = Math.floor(cell / this.cellsPerTile);
    const x = (tile % this.across) * this.columns + (cell % this.columns) + right;
    const row = Math.floor(cell / this.columns) % this.rows;
    const y = Math.floor(tile / this.across) * this.rows + row + down;
    const next = Math.floor(y / this.rows) * this.across + Math.floor(x / this.columns);
    if (x < 0 || y < 0 || x >= this.across * this.columns || next >= this.tiles) return cell;
    return next * this.cellsPerTile + (y % this.rows) * this.columns + (x % this.columns);
  }
}
