/** Draw a field or a heat map on the pad, exactly where the prepared input came from. */

import { boundary, strokeAccent } from "../../figures/marks.js";
import { SHOWN_SIDE as SIDE } from "../../figures/pad.js";
import { colourTable, shade } from "../../figures/palettes.js";
import { Sheet } from "../../figures/sheet.js";
import { byId, contextOf, h } from "../../lib/dom.js";
import { largestMagnitude } from "../../lib/tensor.js";
import { INPUT, takesPictures } from "../layers.js";
import { store } from "../state.js";

/** @import { Tensor } from "../../lib/types.js" */
/** @import { State } from "../state.js" */
/** @import { Pad } from "../../figures/pad.js" */

/**
 * At each position, the value of greatest magnitude over the channels.
 * @param {Tensor} tensor
 */
function overChannels({ shape: [, rows, columns], data }) {
  const strongest = new Float32Array(rows * columns);
  for (let i = 0; i < data.length; i++) {
    const cell = i % strongest.length;
    if (Math.abs(data[i]) > Math.abs(strongest[cell])) strongest[cell] = data[i];
  }
  return strongest;
}

/**
 * @param {ArrayLike<number>} values
 * @param {number} columns
 */
function heatPicture(values, columns) {
  const [table, limit] = [colourTable("gradients", true), largestMagnitude(values)];
  const image = new ImageData(columns, values.length / columns);
  for (let cell = 0; cell < values.length; cell++) {
    const start = 4 * shade(values[cell], limit);
    image.data.set(table.subarray(start, start + 3), 4 * cell);
    image.data[4 * cell + 3] = 225 * Math.abs(values[cell] / limit) ** 0.6;
  }
  const picture = h("canvas", { width: image.width, height: image.height });
  contextOf(picture).putImageData(image, 0, 0);
  return picture;
}

/**
 * From the input's cells to the overlay's pixels.
 * @param {Pad} pad
 * @param {State} state
 */
function cellsToPixels(pad, { model, trace, source }) {
  const [, rows, columns] = model.input_shape;
  const [[a, c, e], [b, d, f]] = trace?.placement ?? [
    [1 / columns, 0, 0],
    [0, 1 / rows, 0],
  ];
  const [x, y, width, height] = source.drawn ? [0, 0, 1, 1] : pad.baseBox();
  return new DOMMatrix([width * SIDE, 0, 0, height * SIDE, x * SIDE, y * SIDE]).multiply(
    new DOMMatrix([a, b, c, d, e, f]),
  );
}

/** @param {Pad} pad */
export function mountOverlay(pad) {
  const pen = contextOf(Object.assign(byId("pad-overlay"), { width: SIDE, height: SIDE }));
  let isClear = true;

  function paint() {
    const { model, trace, reach, heat, moving } = store.state;
    const reached = takesPictures(model) && !moving && reach?.layers[INPUT];
    const field = reached ? overChannels(reached) : null;
    if (!isClear) pen.reset();
    isClear = !trace || trace.blank || !takesPictures(model) || !(field || heat);
    byId("pad").classList.toggle(
      "shaded",
      !isClear && Boolean(heat || reach?.reading === "strength"),
    );
    if (isClear) return;
    const [, rows, columns] = model.input_shape;
    const toPixels = cellsToPixels(pad, store.state);
    const shading = field && reach?.reading === "strength" ? field : heat?.data;
    if (shading) {
      pen.fillStyle = "rgb(0 0 0 / 0.6)"; // or white ink would outshine the colours
      pen.fillRect(0, 0, SIDE, SIDE);
      pen.setTransform(toPixels);
      pen.imageSmoothingEnabled = false;
      pen.drawImage(heatPicture(shading, columns), 0, 0);
      pen.resetTransform();
    } else if (field) {
      const unitCells = { across: 1, width: columns, height: rows, gapX: 0, gapY: 0 };
      const outline = new Path2D();
      outline.addPath(boundary(new Sheet({ tiles: 1, rows, columns }, unitCells), field), toPixels);
      strokeAccent(pen, outline, SIDE / 112);
    }
  }

  store.watch(["trace", "reach", "heat"], paint);
  byId("pad").addEventListener("rebased", paint);
}
