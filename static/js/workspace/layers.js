/** Questions about a model's layers. They go by what a layer does, never by its type's name. */

import { sizeOf } from "../lib/tensor.js";

/** @import { Layer, Model, Place } from "../lib/types.js" */

export const INPUT = "input";

const MOST_VALUES_LOADED = 500_000;
const MOST_PARAMETERS_LOADED = 1_000_000;

/**
 * Too large to load whole for every input.
 * @param {Model} model
 */
export const isLarge = ({ layers, parameter_count }) =>
  parameter_count > MOST_PARAMETERS_LOADED ||
  layers.reduce((total, layer) => total + sizeOf(layer.output_shape), 0) > MOST_VALUES_LOADED;

/**
 * The input, described like a layer, then the layers.
 * @param {Model} model
 * @returns {Layer[]}
 */
export function stagesOf(model) {
  const ones = model.input_shape.slice(1).map(() => 1);
  /** @type {Layer} */
  const input = {
    name: INPUT,
    type: INPUT,
    title: "Input",
    summary: "What the first layer gets, after preparation.",
    inputs: [],
    wiring: "cellwise",
    rule: "given",
    output_shape: model.input_shape,
    parameter_shapes: {},
    parameter_count: 0,
    multiply_adds: 0,
    window: null,
    receptive_field: ones.length ? { start: ones.map(() => 0), size: ones, jump: ones } : null,
  };
  return [input, ...model.layers];
}

/**
 * @param {Model} model
 * @param {string} name
 */
export const layerNamed = (model, name) =>
  /** @type {Layer} */ (stagesOf(model).find((layer) => layer.name === name));

/**
 * @param {Model} model
 * @param {Layer} layer
 */
export const sourceOf = (model, layer) => layerNamed(model, layer.inputs[0]);

/**
 * @param {Model} model
 * @param {Layer} layer
 */
export const readersOf = (model, layer) =>
  model.layers.filter((each) => each.inputs.includes(layer.name));

/** @param {Layer} layer */
export const hasMaps = (layer) => layer.output_shape.length > 1;

/** @param {Layer} layer */
export const hasFilters = (layer) => layer.wiring === "mixing" && layer.window !== null;

/**
 * The unit in the middle of one of a layer's maps.
 * @param {Layer} layer
 * @param {number} channel
 */
export const middleOf = ({ name, output_shape }, channel) => ({
  layer: name,
  unit: [channel, ...output_shape.slice(1).map((side) => Math.floor(side / 2))],
});

/**
 * The shape that a layer's values had before they were flattened.
 * @param {Model} model
 * @param {Layer} layer
 * @returns {number[]}
 */
export function unflattenedShape(model, layer) {
  const keepsPlaces = layer.wiring === "reshaping" || layer.wiring === "cellwise";
  if (hasMaps(layer) || !keepsPlaces || layer.name === INPUT) return layer.output_shape;
  return unflattenedShape(model, sourceOf(model, layer));
}

/**
 * The class that a unit stands for, if it is a score or a probability.
 * @param {Model} model
 * @param {Place} place
 */
export function classOf(model, { layer, unit }) {
  const last = /** @type {Layer} */ (model.layers.at(-1));
  const isOutput = layer === last.name || (last.rule === "share" && layer === last.inputs[0]);
  const onePerChannel = sizeOf(last.output_shape) === last.output_shape[0];
  return isOutput && onePerChannel ? model.classes?.[unit[0]] : undefined;
}

/**
 * @param {number[]} index
 * @param {number[] | undefined} shape
 */
export const fits = (index, shape) =>
  Array.isArray(index) &&
  index.length === shape?.length &&
  index.every((n, axis) => Number.isInteger(n) && n >= 0 && n < shape[axis]);

/** @param {Model} model */
export const takesPictures = (model) => ["drawing", "photo"].includes(model.preparation.kind);

/**
 * The data set whose pictures are offered as samples. An imported reader of ten kinds of drawing
 * has none, but is most likely one of digits.
 * @param {Model} model
 */
export function pictureSetOf(model) {
  const { dataset, about, preparation, classes } = model;
  const readsDigits =
    !about && preparation.kind === "drawing" && classes?.join("") === "0123456789";
  return takesPictures(model) ? (dataset ?? (readsDigits ? "mnist" : null)) : null;
}

/**
 * A player's outputs are the rewards that it expects, and a softmax of those would mean nothing.
 * @param {Model} model
 */
export const valuesActions = (model) => model.preparation.kind === "game";

/**
 * Inputs from 0 to 1 are shown as they look; others by the colours for signed values.
 * @param {Model} model
 * @param {string} layer
 * @returns {{palette: "ink" | "values", limit?: number}}
 */
export function valueColours(model, layer) {
  const { scale = 1, mean = [0], std = [1] } = model.preparation;
  const plain =
    (takesPictures(model) || valuesActions(model)) &&
    scale === 1 &&
    mean.every((m) => m === 0) &&
    std.every((s) => s === 1);
  return layer === INPUT && plain ? { palette: "ink", limit: 1 } : { palette: "values" };
}
