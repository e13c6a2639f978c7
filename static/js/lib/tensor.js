/** Tensors as flat arrays, and index arithmetic. No network is ever computed in the browser. */

/** @import { Tensor } from "./types.js" */

/**
 * Turn every tensor in an answer into `{shape, data}`, in place.
 * @param {any} part
 * @returns {any}
 */
export function decodeTensors(part) {
  if (typeof part !== "object" || part === null) return part;
  if (Array.isArray(part.shape) && typeof part.base64 === "string") return unpack(part);
  if (Array.isArray(part.shape) && "values" in part) {
    return { shape: part.shape, data: [part.values].flat(part.shape.length) };
  }
  for (const key of Object.keys(part)) part[key] = decodeTensors(part[key]);
  return part;
}

/** @param {{shape: number[], dtype: string, base64: string, scale: number}} packed */
function unpack({ shape, dtype, base64, scale }) {
  const text = atob(base64);
  const bytes = new Int8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  if (dtype === "float32") return { shape, data: new Float32Array(bytes.buffer) };
  const data = new Float32Array(bytes);
  for (let i = 0; i < data.length; i++) data[i] *= scale; // several times as quick as `map`
  return { shape, data };
}

/** @param {number[]} shape */
export const sizeOf = (shape) => shape.reduce((total, side) => total * side, 1);

/**
 * @param {number[]} index
 * @param {number[]} shape
 */
export const ravel = (index, shape) =>
  shape.reduce((flat, side, axis) => flat * side + index[axis], 0);

/**
 * @param {number} flat
 * @param {number[]} shape
 */
export const unravel = (flat, shape) =>
  shape.map((side, axis) => Math.floor(flat / sizeOf(shape.slice(axis + 1))) % side);

/**
 * The same values under another shape.
 * @param {Tensor} tensor
 * @param {number[]} [shape] By default, that of a single map.
 * @returns {Tensor}
 */
export const reshaped = (tensor, shape = [1, ...tensor.shape]) => ({ shape, data: tensor.data });

/**
 * `tensor[start:end]` along the first axis.
 * @param {Tensor} tensor
 * @param {number} start
 * @param {number} end
 * @returns {Tensor}
 */
export function rows({ shape, data }, start, end) {
  const [stop, size] = [Math.min(end, shape[0]), sizeOf(shape.slice(1))];
  const part = /** @type {Float32Array} */ (data).slice(start * size, stop * size);
  return { shape: [stop - start, ...shape.slice(1)], data: part };
}

/**
 * `tensor[index]`
 * @param {Tensor} tensor
 * @param {number} index
 * @returns {Tensor}
 */
export const row = (tensor, index) => ({
  shape: tensor.shape.slice(1),
  data: rows(tensor, index, index + 1).data,
});

/**
 * @param {ArrayLike<number>} data
 * @param {number} [start]
 * @param {number} [end]
 */
export function largestMagnitude(data, start = 0, end = data.length) {
  let largest = 0;
  for (let i = start; i < end; i++) largest = Math.max(largest, Math.abs(data[i]));
  return largest;
}

/** @param {ArrayLike<number>} data */
export const sum = (data) => Array.from(data).reduce((total, value) => total + value, 0);

/** @param {ArrayLike<number>} data */
export const argmax = (data) =>
  Array.from(data).reduce((best, value, i) => (value > data[best] ? i : best), 0);

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, i) => i);

/**
 * Nested lists, as requests take them.
 * @param {Tensor} tensor
 * @returns {any}
 */
export const nested = (tensor) =>
  tensor.shape.length ? range(tensor.shape[0]).map((i) => nested(row(tensor, i))) : tensor.data[0];
