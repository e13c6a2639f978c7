/** Everything that the workspace shows. Panels read it and change it. */

import { Store } from "../lib/store.js";

/** @import { Model, Place, Prediction, Sample, Tensor, Tensors } from "../lib/types.js" */

/**
 * @typedef {Place & {weight?: number[]}} Selection A unit, and perhaps one of its weights.
 * @typedef {{sample?: Sample, image?: string, audio?: string, text?: string, input?: any}} Given
 * @typedef {{opening: number, actions: number[], reward: number, over: boolean}} Game
 * @typedef {Given & {game?: Game, drawn?: boolean, at?: number}} Source
 * @typedef {{down?: number, right?: number, degrees?: number, scale?: number, noise?: number}} Transform
 * @typedef {{layer: string, parameter: string, index: number[], values: any}} Overwrite
 * @typedef {"activations" | "gradients" | "parameters" | "parameter_gradients"} View
 * @typedef {"could" | "did" | "strength" | "affects"} Reading
 *
 * @typedef {object} Trace By layer name, "input" included.
 * @property {Source} source
 * @property {boolean} exact False for the coarse frames that follow a moving pen.
 * @property {boolean} blank
 * @property {number[][]} [placement]
 * @property {string} [label]
 * @property {Tensor} [wave]
 * @property {string[]} [words]
 * @property {number} [unread]
 * @property {Prediction} [prediction]
 * @property {number} [target]
 * @property {number} [loss]
 * @property {Tensors} activations
 * @property {Tensors} gradients
 * @property {Tensors} selections
 * @property {Record<string, Tensors>} parameters
 * @property {Record<string, Tensors>} parameter_gradients
 *
 * @typedef {object} State
 * @property {Model} model
 * @property {number | null} step An earlier training step, or null for the latest.
 * @property {Source} source
 * @property {boolean} moving The input is changing too fast for exact answers.
 * @property {boolean} centre
 * @property {Transform} transform
 * @property {{layer: string, channel: number}[]} silence
 * @property {Overwrite[]} overwrite
 * @property {number | null} target
 * @property {string} loss
 * @property {View} view
 * @property {"layer" | "map" | "network"} scale
 * @property {boolean} winners
 * @property {Reading} reading
 * @property {"inspector" | "training"} side Which panel stands beside the diagram.
 * @property {string} tab
 * @property {string | null} attribution
 * @property {Selection | null} selection
 * @property {number | null} inputChannel Which of a filter's input channels is opened.
 * @property {boolean} sliding The selection is walking over its map by itself.
 * @property {Place | null} hover
 * @property {Trace | null} trace
 * @property {{place: Place, reading: Reading, hovered: boolean, layers: Tensors} | null} reach
 * @property {Tensor | null} heat
 * @property {Record<string, number[]>} dead
 * @property {boolean} training The weights are changing many times a second.
 * @property {boolean} walking A training step is being walked through, and supplies the trace.
 * @property {number} connection Counts reconnections, so that views ask again after one.
 */

export const NO_WHAT_IFS = { transform: {}, silence: [], overwrite: [] };

/** @type {Omit<State, "model">} */
export const DEFAULTS = {
  ...NO_WHAT_IFS,
  step: null,
  source: {},
  moving: false,
  centre: true,
  target: null,
  loss: "cross_entropy",
  view: "activations",
  scale: "layer",
  winners: false,
  reading: "could",
  side: "inspector",
  tab: "value",
  attribution: null,
  selection: null,
  inputChannel: null,
  sliding: false,
  hover: null,
  trace: null,
  reach: null,
  heat: null,
  dead: {},
  training: false,
  walking: false,
  connection: 0,
};

/** The model is filled in before any panel is mounted. */
export const store = new Store(/** @type {State} */ (DEFAULTS));

/**
 * Choosing a unit brings the inspector forward, unless a training step is being walked through.
 * @param {Selection} selection
 */
export const select = (selection) =>
  store.set({ selection, ...(!store.state.walking && { side: "inspector" }) });
