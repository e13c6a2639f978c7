/** Decide what each column of the diagram holds, how large it is, and where it stands. */

import { Sheet, tileSize, tilingOf } from "../../figures/sheet.js";
import { showShape } from "../../lib/format.js";
import { range, sizeOf, sum } from "../../lib/tensor.js";
import { hasMaps, INPUT, layerNamed, sourceOf, stagesOf, unflattenedShape } from "../layers.js";
import { cropped } from "./crop.js";

/** @import { Layer, Model } from "../../lib/types.js" */

/**
 * @typedef {object} Slot
 * @property {Layer} layer
 * @property {"units" | "weights" | "classes" | "name"} shows
 * @property {Sheet} sheet
 * @property {number} x
 * @property {number} width
 * @property {{x: number, y: number}} origin The sheet's top left corner.
 */

export const HEADER = 58;
const FOOTER = 34;
export const MOST_CLASSES_SHOWN = 12;
const MOST_FILTERS_SHOWN = 64;
const NARROWEST = 43;
const NAME_WIDTH = 12;
const CLASSES_WIDTH = 96;
const WIDEST_CLASSES = 154;
/** The width of a character in a column's heading. */
const LETTER = 5.3;
const SINGLE_CELLS = { side: 24, smallest: 7 };
const ROOMY = range(20).map((step) => ({ side: 120 - 4 * step, smallest: 24 }));
const CRAMPED = range(6).map((step) => ({ side: 44 - 4 * step, smallest: 13 }));
const EDGE = 14;

/**
 * Rows spread over the height, so that columns with equally many line up.
 * @param {number} rows
 * @param {number} rowHeight
 * @param {number} height
 */
const gapBetweenRows = (rows, rowHeight, height) =>
  Math.min(height / rows, Math.max(height / 7, rowHeight + 12)) - rowHeight;

/** @typedef {{side: number, smallest: number}} Sizes The largest and smallest that a tile may be. */

/**
 * Fill the height with as few columns of tiles as leave them readable.
 * @param {import("../../figures/sheet.js").Tiling} tiling
 * @param {Sizes} sizes
 * @param {number} height
 */
function mapsSheet(tiling, sizes, height) {
  const { side } = sizes;
  const smallest = tiling.rows * tiling.columns === 1 ? 7 : sizes.smallest;
  const tallness = Math.min(1, tiling.rows / tiling.columns);
  const across = Math.ceil(
    tiling.tiles / Math.floor(height / (Math.max(smallest * tallness, 7) + 2)),
  );
  const pitch = height / Math.ceil(tiling.tiles / across);
  const widest = across > 1 ? Math.min(side, 1.5 * smallest) : side;
  const size = tileSize(tiling, Math.min(widest, Math.min(pitch - 3, 0.92 * pitch) / tallness));
  size.height = Math.min(size.height, pitch - 1);
  const gapY = gapBetweenRows(Math.ceil(tiling.tiles / across), size.height, height);
  return new Sheet(tiling, { across, ...size, gapX: Math.min(gapY, 3), gapY });
}

/**
 * @param {Model} model
 * @param {Layer} layer
 * @param {Sizes} sizes
 * @param {number} height
 */
function unitsSheet(model, layer, sizes, height) {
  if (hasMaps(layer)) {
    const tiling = tilingOf(layer.output_shape);
    const enlarged = layer.name === INPUT ? 1.2 : tiling.rows === 1 ? 1.5 : 1;
    return mapsSheet(
      tiling,
      tiling.rows * tiling.columns === 1 ? SINGLE_CELLS : { ...sizes, side: sizes.side * enlarged },
      height,
    );
  }
  const [tiles, ...size] = unflattenedShape(model, layer);
  if (sizeOf(size) === 1) return mapsSheet(tilingOf([tiles]), SINGLE_CELLS, height);
  // One long vector, in a piece for each map that went into it.
  const across = Math.ceil(tiles / Math.floor(height / sizes.smallest));
  const pitch = height / Math.ceil(tiles / across);
  const spacing = { across, width: 12, height: pitch - 2, gapX: 2, gapY: 2 };
  return new Sheet({ tiles, rows: sizeOf(size), columns: 1 }, spacing);
}

/**
 * A row for each filter or unit, and a tile for each map that it reads.
 * @param {Model} model
 * @param {Layer} layer
 * @param {Sizes} sizes
 * @param {number} height
 */
function weightsSheet(model, layer, sizes, height) {
  const { side } = sizes;
  const [units, ...own] = layer.parameter_shapes.weight;
  if (own.length === 0) return mapsSheet(tilingOf([units]), SINGLE_CELLS, height);
  const read = layer.window ? own : unflattenedShape(model, sourceOf(model, layer));
  if (sizeOf(read.slice(1)) === 1 || read[0] > MOST_FILTERS_SHOWN) {
    const matrix = { tiles: 1, rows: units, columns: sizeOf(read) };
    const size = {
      width: Math.min(3 * side, 14 * matrix.columns),
      height: Math.min(height, 14 * units),
    };
    return new Sheet(matrix, { across: 1, ...size, gapX: 0, gapY: 0 });
  }
  const tiling = { ...tilingOf(read), tiles: Math.min(units, MOST_FILTERS_SHOWN) * read[0] };
  const pitch = height / (tiling.tiles / read[0]);
  const size = tileSize(tiling, Math.min(side, pitch - 1, Math.max(8, (3.4 * side) / read[0])));
  return new Sheet(tiling, {
    across: read[0],
    ...size,
    gapX: 1,
    gapY: gapBetweenRows(tiling.tiles / read[0], size.height, height),
  });
}

/**
 * @param {Model} whole
 * @param {boolean} ofWeights
 * @param {Sizes} sizes
 * @param {number} height
 * @returns {Pick<Slot, "layer" | "shows" | "sheet" | "width">[]}
 */
function contents(whole, ofWeights, sizes, height) {
  const model = cropped(whole);
  const stages = stagesOf(model);
  const last = stages[stages.length - 1];
  const listsClasses = model.classes !== null;
  const shown = listsClasses && last.rule === "share" ? stages.slice(0, -1) : stages;
  /** @type {ReturnType<typeof contents>} */
  const slots = shown.map((layer) => {
    const hasWeights = ofWeights && layer.parameter_count > 0;
    const sheet = (hasWeights ? weightsSheet : unitsSheet)(model, layer, sizes, height);
    if (ofWeights && !hasWeights && layer.name !== INPUT)
      return { layer, shows: "name", sheet, width: NAME_WIDTH };
    return {
      layer,
      shows: hasWeights ? "weights" : "units",
      sheet,
      width: Math.max(
        NARROWEST,
        sheet.width,
        LETTER * showShape(layerNamed(whole, layer.name).output_shape).length,
      ),
    };
  });
  if (!listsClasses) return slots;
  const tiles = Math.min(model.classes?.length ?? 0, MOST_CLASSES_SHOWN);
  const gapY = gapBetweenRows(tiles, 24, height);
  const longestName = (model.classes ?? []).reduce((most, name) => Math.max(most, name.length), 0);
  const width = Math.min(WIDEST_CLASSES, CLASSES_WIDTH + 7 * Math.max(0, longestName - 6));
  const sheet = new Sheet(tilingOf([tiles]), {
    across: 1,
    width,
    height: 24,
    gapX: 0,
    gapY,
  });
  return [...slots, { layer: last, shows: "classes", sheet, width }];
}

/**
 * @param {Model} model
 * @param {boolean} ofWeights
 * @param {Sizes} sizes
 * @param {number} height
 */
function measure(model, ofWeights, sizes, height) {
  const slots = contents(model, ofWeights, sizes, height);
  /** @type {number[]} Wires that cross need room; the rest stand close. */
  const gaps = slots.map(({ layer, shows }, i) => {
    if (i === 0) return 0;
    const crosses = ["mixing", "lookup"].includes(layer.wiring) && shows === "units";
    return crosses ? 0.62 * sizes.side : ofWeights ? 3 : 5;
  });
  const allGaps = sum(gaps);
  return {
    slots,
    gaps,
    allGaps,
    needed: sum(slots.map((slot) => slot.width)) + allGaps + 2 * EDGE,
  };
}

/**
 * Use the largest tiles with which the network fits. If even cramped ones do not, it scrolls.
 * @param {Model} model
 * @param {boolean} ofWeights
 * @param {{width: number, height: number}} room
 */
export function layOut(model, ofWeights, room) {
  const height = room.height - HEADER - FOOTER;
  const hasHope = model.layers.length * (ofWeights ? NAME_WIDTH : NARROWEST) < room.width;
  const fitting = (hasHope ? [...ROOMY, ...CRAMPED] : []).find(
    (sizes) => measure(model, ofWeights, sizes, height).needed <= room.width,
  );
  const { slots, gaps, allGaps, needed } = measure(
    model,
    ofWeights,
    fitting ?? ROOMY[ROOMY.length - 1],
    height,
  );
  const stretch = Math.min(3, Math.max(1, 1 + (room.width - needed) / (allGaps || 1)));
  const width = needed + (stretch - 1) * allGaps;
  let right = EDGE + Math.max(0, (room.width - width) / 2);
  /** @type {Slot[]} */
  const placed = slots.map((slot, i) => {
    const x = Math.round(right + stretch * gaps[i]);
    right += stretch * gaps[i] + slot.width;
    const origin = {
      x: x + Math.round((slot.width - slot.sheet.width) / 2),
      y: HEADER + Math.round((height - slot.sheet.height) / 2),
    };
    return { ...slot, x, origin };
  });
  return { slots: placed, width: Math.floor(Math.max(width, room.width)) };
}
