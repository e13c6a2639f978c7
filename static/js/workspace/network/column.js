/** One layer in the diagram: its heading, its maps or filters, and their legend. */

import { Legend } from "../../figures/legend.js";
import { MapGrid } from "../../figures/map-grid.js";
import { h } from "../../lib/dom.js";
import { count, counted, show, showPlace, showShape } from "../../lib/format.js";
import { largestMagnitude, range, sizeOf } from "../../lib/tensor.js";
import { channelOf } from "../focus.js";
import { INPUT, isLarge, layerNamed, middleOf, readersOf, valueColours } from "../layers.js";
import { select, store } from "../state.js";
import { Crop } from "./crop.js";
import { currentCrops, overview } from "./overview.js";

/** @import { Picture } from "../../figures/map-grid.js" */
/** @import { Layer, Tensor } from "../../lib/types.js" */
/** @import { State } from "../state.js" */
/** @import { Slot } from "./layout.js" */

/**
 * @param {Slot} slot
 * @param {string} name
 * @param {string[]} details
 * @param {HTMLElement} body
 * @param {HTMLElement} [foot]
 */
export function frame({ layer, x, width, origin }, name, details, body, foot) {
  const title = `${layer.name}: ${layer.title}. ${layer.summary}`;
  const place = { left: `${origin.x - x}px`, top: `${origin.y}px` };
  return h(
    "div",
    { class: "column", "data-layer": layer.name, style: { left: `${x}px`, width: `${width}px` } },
    h(
      "div",
      { class: "column-head", title },
      h("b", {}, name),
      details.map((text, line) =>
        h("span", { class: line === 0 && text.length > 7 && "long" }, text),
      ),
    ),
    h("div", { class: "column-body", style: place }, body),
    foot,
  );
}

/**
 * The cells of one map that win their windows in the max pools that read it.
 * @param {State} state
 * @param {Layer} layer
 * @param {number} channel
 */
export const winnersIn = ({ model, trace }, layer, channel) =>
  readersOf(model, layer).flatMap((pool) =>
    Array.from(channelOf(trace?.selections[pool.name], channel)?.data ?? []),
  );

export class Column {
  #legend = new Legend();

  /** @param {Slot} slot */
  constructor(slot) {
    const { model } = store.state;
    const { sheet } = slot;
    const layer = layerNamed(model, slot.layer.name);
    this.slot = slot;
    this.layer = layer;
    this.ofWeights = slot.shows === "weights";
    this.crop = new Crop(model, layer, this.ofWeights, overview.state.page);
    this.isCropped = isLarge(model) && layer.name !== INPUT;
    const { whole, shape, first } = this.crop;
    const kind = this.ofWeights ? "weights" : "values";
    this.maps = new MapGrid(sheet, `${layer.name}, ${showShape(whole)} ${kind}`, {
      describe: (cell) => this.#describe(cell),
      hover: (cell) => this.#hover(cell),
      pick: (cell) => select(this.#selectionAt(cell)),
    });
    const shownRows = (sheet.tiles * sheet.cellsPerTile) / sizeOf(shape.slice(1));
    const parameters = layer.parameter_count ? [`${count(layer.parameter_count)} params`] : [];
    const some = this.isCropped
      ? `${first}–${first + shownRows - 1}`
      : `first ${counted(shownRows, "row")}`;
    const details = [
      showShape(whole),
      ...(shownRows < whole[0] ? [some] : this.isCropped ? [] : parameters),
    ];
    this.element = frame(slot, layer.name, details, this.maps.element, this.#legend.element);
  }

  /**
   * @param {State} state
   * @returns {Tensor | undefined}
   */
  tensor(state) {
    const { trace, view } = state;
    const { name } = this.layer;
    if (this.isCropped) return currentCrops(state)?.layers[name];
    if (view === "parameters" || view === "parameter_gradients") {
      return this.ofWeights ? trace?.[view][name]?.weight : trace?.activations[name];
    }
    return trace?.[view][name];
  }

  /**
   * @param {State} state
   * @param {number} networkLimit
   */
  paint(state, networkLimit) {
    const tensor = this.tensor(state);
    if (!tensor) return;
    const picture = { ...this.#colouring(state, tensor, networkLimit), ...this.#marks(state) };
    this.maps.paint(picture);
    const perMap = Array.isArray(picture.limit);
    this.#legend.show(picture.palette, Math.max(...[picture.limit].flat()), {
      prefix: perMap ? "≤" : "",
    });
  }

  /**
   * @param {State} state
   * @param {Tensor} tensor
   * @param {number} networkLimit
   * @returns {Picture}
   */
  #colouring({ model, view, scale, reach }, { data: values }, networkLimit) {
    const { layer, sheet } = this.slot;
    const slopes = !this.ofWeights && reach?.reading === "strength" && reach.layers[layer.name];
    if (slopes && reach.place.layer !== layer.name) {
      return { values: slopes.data, palette: "gradients", limit: largestMagnitude(slopes.data) };
    }
    const backward = view === "gradients" || (view === "parameter_gradients" && this.ofWeights);
    const { palette, limit } = valueColours(model, layer.name);
    if (limit && !backward) return { values, palette, limit };
    const size = sheet.cellsPerTile;
    const own =
      scale === "map" && size > 1
        ? range(sheet.tiles).map((tile) => largestMagnitude(values, tile * size, (tile + 1) * size))
        : largestMagnitude(values);
    return {
      values,
      palette: backward ? "gradients" : "values",
      limit: scale === "network" ? networkLimit : own,
    };
  }

  /**
   * @param {State} state
   * @returns {Partial<Picture>}
   */
  #marks(state) {
    const { selection, reach, dead, silence, winners } = state;
    const { layer, sheet } = this.slot;
    const index =
      selection?.layer === layer.name && (this.ofWeights ? selection.weight : selection.unit);
    const chosen = index ? this.crop.cellOf(index) : undefined;
    if (this.ofWeights) return { chosen };
    const field = reach?.reading === "strength" ? undefined : reach?.layers[layer.name]?.data;
    const isOrigin = reach?.place.layer === layer.name;
    const hasTilePerChannel = sheet.tiles === this.crop.shape[0];
    const silenced = silence.filter((each) => each.layer === layer.name);
    /** @type {[number, string][]} */
    const stamps = [
      ...(dead[layer.name] ?? []).map(
        (channel) => /** @type {[number, string]} */ ([channel, "dead"]),
      ),
      ...silenced.map(
        ({ channel }) => /** @type {[number, string]} */ ([channel - this.crop.first, "off"]),
      ),
    ];
    return {
      chosen,
      field,
      lit: reach?.hovered && !isOrigin && layer.name !== INPUT ? field : undefined,
      stamps: new Map(
        stamps.filter(([tile]) => hasTilePerChannel && tile >= 0 && tile < sheet.tiles),
      ),
      winners: winners && !this.isCropped ? this.#winners(state) : undefined,
    };
  }

  /**
   * A window of zeros has a winner too, but marking those would only dot the blank paper.
   * @param {State} state
   */
  #winners(state) {
    const {
      name,
      output_shape: [channels, ...size],
    } = this.layer;
    const values = state.trace?.activations[name].data ?? [];
    return range(channels)
      .flatMap((channel) =>
        winnersIn(state, this.layer, channel).map((cell) => channel * sizeOf(size) + cell),
      )
      .filter((cell) => values[cell] !== 0);
  }

  /** @param {number} cell */
  #selectionAt(cell) {
    const index = this.crop.indexAt(cell);
    if (!this.ofWeights) return { layer: this.layer.name, unit: index };
    return { ...middleOf(this.layer, index[0]), weight: index };
  }

  /** @param {number | null} cell */
  #hover(cell) {
    const hover = cell === null || this.ofWeights ? null : this.#selectionAt(cell);
    if (JSON.stringify(hover) !== JSON.stringify(store.state.hover)) store.set({ hover });
  }

  /** @param {number} cell */
  #describe(cell) {
    const { state } = store;
    const { name } = this.slot.layer;
    const place = showPlace({
      layer: this.ofWeights ? `${name}.weight` : name,
      unit: this.crop.indexAt(cell),
    });
    const value = this.tensor(state)?.data[cell];
    const { exact } = (this.isCropped ? currentCrops(state) : state.trace) ?? {};
    if (value === undefined || !exact) return place;
    const backward = state.view === (this.ofWeights ? "parameter_gradients" : "gradients");
    return `${backward ? "∂loss/∂" : ""}${place} = ${show(value, 7)}`;
  }
}
