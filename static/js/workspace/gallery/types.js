/**
 * What the gallery's models add to a model, an input and a trace.
 *
 * @import { Model, Tensor } from "../../lib/types.js"
 * @import { Source, Trace } from "../state.js"
 *
 * @typedef {object} AboutMore
 * @property {string} application
 * @property {string | null} published
 * @property {string | null} samples
 * @property {string | null} warning
 * @property {string | null} attribution
 *
 * @typedef {NonNullable<Model["about"]> & AboutMore} About
 * @typedef {Model["preparation"] & {scale?: number, bgr?: boolean, vocabulary?: string[]}} Preparation
 * @typedef {{opening: number, actions: number[], reward: number, over: boolean}} Game
 * @typedef {Source & {audio?: string, text?: string, game?: Game}} AnySource
 * @typedef {Trace & {wave?: Tensor, words?: string[], unread?: number}} AnyTrace
 * @typedef {{origin: string, samples: {name: string, source: AnySource}[]}} SampleSet
 */

export {};
