/** Ready-made figures: a picture with its caption and legend. */

import { contextOf, h } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { largestMagnitude, sizeOf, unravel } from "../lib/tensor.js";
import { Legend } from "./legend.js";
import { MapGrid } from "./map-grid.js";
import { Sheet, tileSize, tilingOf } from "./sheet.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Tensor } from "../lib/types.js" */
/** @import { Behaviour, Picture } from "./map-grid.js" */

/**
 * @param {Children} caption
 * @param {...Children} content
 */
export const figure = (caption, ...content) =>
  h("figure", {}, h("figcaption", {}, caption), ...content);

/**
 * Maps (C, ...) with a legend, and exact values on hover.
 * @param {string} caption
 * @param {Tensor} tensor
 * @param {{side?: number, box?: {width: number, height: number}, across?: number, pitch?: number, signed?: boolean} & Partial<Picture> & Behaviour} options
 */
export function mapsFigure(caption, { shape, data }, options) {
  const { side = 100, box, across = 1, pitch, palette = "values", pick, byTile } = options;
  const tiling = tilingOf(shape);
  const size = box ?? tileSize(tiling, side);
  const gap = sizeOf(shape.slice(1)) === 1 ? 1 : 4;
  const sheet = new Sheet(tiling, {
    across,
    ...size,
    gapX: pitch ? pitch - size.width : gap,
    gapY: gap,
  });
  /** @param {number} cell */
  const position = (cell) => unravel(cell, shape[0] === 1 && shape[1] ? shape.slice(1) : shape);
  const describe =
    options.describe ?? ((cell) => `[${position(cell).join(", ")}] = ${show(data[cell], 6)}`);
  const limit = typeof options.limit === "number" ? options.limit : largestMagnitude(data);
  const maps = new MapGrid(sheet, caption, { describe, pick, byTile });
  const canvas = maps.paint({ ...options, values: data, palette, limit });
  return figure(caption, canvas, new Legend().show(palette, limit, { signed: options.signed }));
}

/**
 * One or three channels from 0 to 1, as a canvas with one pixel per cell.
 * @param {Tensor} tensor
 * @param {{asInk?: boolean}} [options] Grey becomes white ink on nothing.
 */
export function pictureOf({ shape, data }, { asInk = false } = {}) {
  const { tiles, rows, columns } = tilingOf(shape);
  const image = new ImageData(columns, rows);
  for (let cell = 0; cell < rows * columns; cell++) {
    const colour = [0, 1, 2].map((part) => 255 * data[(part % tiles) * rows * columns + cell]);
    image.data.set(asInk && tiles === 1 ? [255, 255, 255, colour[0]] : [...colour, 255], 4 * cell);
  }
  const canvas = h("canvas", {
    class: "picture",
    width: columns,
    height: rows,
    "aria-hidden": true,
  });
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

/**
 * Figures side by side, with signs such as × and = between them.
 * @param {...(HTMLElement | string | false | null)} parts
 */
export const equation = (...parts) =>
  h(
    "div",
    { class: "equation" },
    parts.map((part) => (typeof part === "string" ? h("span", { class: "sign" }, part) : part)),
  );
