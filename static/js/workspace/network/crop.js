/** The part of a large network's layer that the diagram shows: some channels, and every n-th cell. */

import { range, ravel, unravel } from "../../lib/tensor.js";
import { INPUT, isLarge } from "../layers.js";

/** @import { Layer, Model } from "../../lib/types.js" */

export const CHANNELS_A_PAGE = 16;
export const LONGEST_SIDE = 32;
const UNITS_A_PAGE = 1024;

export class Crop {
  /**
   * @param {Model} model
   * @param {Layer} layer
   * @param {boolean} ofWeights
   * @param {number} page Layers with few channels run out of pages first, and start again.
   */
  constructor(model, layer, ofWeights, page) {
    this.whole = ofWeights ? layer.parameter_shapes.weight : layer.output_shape;
    const [channels, ...rest] = this.whole;
    const crops = isLarge(model) && layer.name !== INPUT;
    const most = ofWeights || rest.length ? CHANNELS_A_PAGE : UNITS_A_PAGE;
    const count = crops ? Math.min(channels, most) : channels;
    this.first = Math.min((page % Math.ceil(channels / count)) * count, channels - count);
    this.step = crops && !ofWeights ? Math.ceil(Math.max(1, ...rest) / LONGEST_SIDE) : 1;
    this.shape = [count, ...rest.map((side) => Math.ceil(side / this.step))];
    if (crops && ofWeights && rest.length) this.shape[1] = Math.min(rest[0], CHANNELS_A_PAGE);
  }

  get channels() {
    return range(this.shape[0]).map((channel) => this.first + channel);
  }

  /** @param {number} cell */
  indexAt(cell) {
    return unravel(cell, this.shape).map((n, axis) => (axis ? n * this.step : n + this.first));
  }

  /**
   * The cell that stands for an index, if the crop holds it.
   * @param {number[]} index
   */
  cellOf(index) {
    const inside = index.map((n, axis) => (axis ? Math.floor(n / this.step) : n - this.first));
    const isShown = inside.every((n, axis) => n >= 0 && n < this.shape[axis]);
    return isShown ? ravel(inside, this.shape) : undefined;
  }
}

/**
 * A large model, described as if each layer were only its crop. That is what gets laid out.
 * @param {Model} model
 * @returns {Model}
 */
export function cropped(model) {
  if (!isLarge(model)) return model;
  const layers = model.layers.map((layer) => ({
    ...layer,
    // A page of a flattened vector is not made of the maps that are shown before it.
    wiring: layer.wiring === "reshaping" ? "mixing" : layer.wiring,
    output_shape: new Crop(model, layer, false, 0).shape,
    parameter_shapes: {
      ...(layer.parameter_count > 0 && { weight: new Crop(model, layer, true, 0).shape }),
    },
  }));
  return { ...model, layers };
}

/**
 * The page that holds a unit.
 * @param {Model} model
 * @param {Layer} layer
 * @param {boolean} ofWeights
 * @param {number} channel
 */
export const pageOf = (model, layer, ofWeights, channel) =>
  Math.floor(channel / new Crop(model, layer, ofWeights, 0).shape[0]);
