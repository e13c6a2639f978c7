/** Of a large network, the trace holds only what the inspector shows: a map, and the maps it reads. */

import { row, sizeOf } from "../lib/tensor.js";
import { hasMaps, layerNamed } from "./layers.js";

/** @import { Layer, Model, Tensor } from "../lib/types.js" */
/** @import { State } from "./state.js" */

/** @typedef {Tensor & {channels?: number[]}} SomeChannels Without `channels`, it has them all. */

/**
 * One channel of a layer's values, if it was fetched.
 * @param {SomeChannels | undefined} tensor
 * @param {number} channel
 */
export function channelOf(tensor, channel) {
  const place = tensor?.channels ? tensor.channels.indexOf(channel) : channel;
  return tensor && place >= 0 ? row(tensor, place) : undefined;
}

/**
 * The channels of a layer's inputs that one of its own channels may come from.
 * @param {Model} model
 * @param {Layer} layer
 * @param {number} channel
 */
function channelsRead(model, layer, channel) {
  const shapes = layer.inputs.map((name) => layerNamed(model, name).output_shape);
  if (layer.wiring === "reshaping") {
    const unit = channel * sizeOf(layer.output_shape.slice(1));
    return [Math.floor(unit / sizeOf(shapes[0].slice(1)))];
  }
  // Stacked inputs each start where the one before ends.
  const starts = shapes.map((_, i) => shapes.slice(0, i).reduce((sum, shape) => sum + shape[0], 0));
  return [0, ...starts.map((start) => channel - start).filter((each) => each >= 0)];
}

/**
 * The fields that narrow a trace to the selection.
 * @param {State} state
 */
export function narrowingToFocus({ model, selection }) {
  const layer = selection ? layerNamed(model, selection.layer) : model.layers[0];
  const channel = selection?.unit[0] ?? 0;
  const read = layer.wiring === "mixing" && hasMaps(layer) ? [] : layer.inputs;
  return {
    layers: [layer.name, ...read],
    channels: [...new Set([channel, ...(read.length ? channelsRead(model, layer, channel) : [])])],
  };
}
