/** What is drawn over a sheet's cells. */

import { themeColour } from "../lib/theme.js";

/** @import { Box, Sheet } from "./sheet.js" */

/**
 * The boundary of the non-zero cells, holes included.
 * @param {Sheet} sheet
 * @param {ArrayLike<number>} mask
 */
export function boundary(sheet, mask) {
  const path = new Path2D();
  /** @type {(x: number, y: number, right: number, down: number) => void} */
  const edge = (x, y, right, down) => {
    path.moveTo(x, y);
    path.lineTo(x + right, y + down);
  };
  const { rows, columns } = sheet;
  for (let cell = 0; cell < mask.length; cell++) {
    if (!mask[cell]) continue;
    const [row, column] = [Math.floor(cell / columns) % rows, cell % columns];
    const top = row === 0 || !mask[cell - columns];
    const bottom = row === rows - 1 || !mask[cell + columns];
    const left = column === 0 || !mask[cell - 1];
    const right = column === columns - 1 || !mask[cell + 1];
    if (!(top || bottom || left || right)) continue;
    const [x, y, width, height] = sheet.cellBox(cell);
    if (top) edge(x, y, width, 0);
    if (bottom) edge(x, y + height, width, 0);
    if (left) edge(x, y, 0, height);
    if (right) edge(x + width, y, 0, height);
  }
  return path;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Path2D} path
 * @param {number} [width]
 */
export function strokeAccent(pen, path, width = 1) {
  Object.assign(pen, { strokeStyle: themeColour("accent"), lineWidth: width, lineCap: "square" });
  pen.stroke(path);
}

/**
 * A ring that stands out on any colour, and stays visible around the smallest cell.
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 */
export function ring(pen, [x, y, width, height]) {
  const path = new Path2D();
  path.rect(x - 1, y - 1, width + 2, height + 2);
  Object.assign(pen, { strokeStyle: themeColour("surface"), lineWidth: 4 });
  pen.stroke(path);
  strokeAccent(pen, path, 2);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {Iterable<number>} cells
 */
export function dots(pen, sheet, cells) {
  pen.fillStyle = themeColour("text");
  pen.beginPath();
  for (const cell of cells) {
    const [x, y, width, height] = sheet.cellBox(cell);
    const side = Math.max(1, Math.min(6, Math.round(Math.min(width, height) / 3)));
    pen.rect(Math.round(x + (width - side) / 2), Math.round(y + (height - side) / 2), side, side);
  }
  pen.fill();
}

/**
 * Write a word across a tile.
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {string} word
 */
export function stamp(pen, [x, y, width, height], word) {
  Object.assign(pen, { font: "600 10px sans-serif", textAlign: "center", textBaseline: "middle" });
  pen.fillStyle = themeColour("muted");
  pen.fillText(width >= 22 ? word : "×", x + width / 2, y + height / 2);
}
