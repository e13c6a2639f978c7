/** One layer in the diagram: its heading, its maps or filters, and their legend. */

import { Legend } from "../../figures/legend.js";
import { MapGrid } from "../../figures/map-grid.js";
import { h } from "../../lib/dom.js";
import { count, counted, show, showPlace, showShape } from "../../lib/format.js";
import { largestMagnitude, range, ravel, sizeOf, unravel } from "../../lib/tensor.js";
import { INPUT, readersOf, valueColours } from "../layers.js";
import { select, store } from "../state.js";

/** @import { Picture } from "../../figures/map-grid.js" */
/** @import { Layer, Tensor } from "../../lib/types.js" */
/** @import { State, Trace } from "../state.js" */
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
      details.map((text) => h("span", {}, text)),
    ),
    h("div", { class: "column-body", style: place }, body),
    foot,
  );
}

/**
 * The cells of a layer that win their windows in the max pools that read it.
 * @param {State} state
 * @param {Layer} layer
 */
export function winnersIn({ model, trace }, layer) {
  const cellsPerMap = sizeOf(layer.output_shape.slice(1));
  return readersOf(model, layer).flatMap((pool) => {
    const { shape, data } = trace?.selections[pool.name] ?? { shape: [], data: [] };
    const windows = sizeOf(shape.slice(1));
    return Array.from(data, (cell, i) => Math.floor(i / windows) * cellsPerMap + cell);
  });
}

export class Column {
  #legend = new Legend();

  /** @param {Slot} slot */
  constructor(slot) {
    const { layer, sheet } = slot;
    this.slot = slot;
    this.ofWeights = slot.shows === "weights";
    this.shape = this.ofWeights ? layer.parameter_shapes.weight : layer.output_shape;
    const kind = this.ofWeights ? "weights" : "values";
    this.maps = new MapGrid(sheet, `${layer.name}, ${showShape(this.shape)} ${kind}`, {
      describe: (cell) => this.#describe(cell),
      hover: (cell) => this.#hover(cell),
      pick: (cell) => select(this.#selectionAt(cell)),
    });
    const shownRows = (sheet.tiles * sheet.cellsPerTile) / sizeOf(this.shape.slice(1));
    const parameters = layer.parameter_count ? [`${count(layer.parameter_count)} params`] : [];
    const detail = shownRows < this.shape[0] ? [`first ${counted(shownRows, "row")}`] : parameters;
    const details = [showShape(this.shape), ...detail];
    this.element = frame(slot, layer.name, details, this.maps.element, this.#legend.element);
  }

  /**
   * @param {State} state
   * @returns {Tensor | undefined}
   */
  tensor({ trace, view }) {
    const { name } = this.slot.layer;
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
    const { selection, reach, dead, silence, winners, trace } = state;
    const { layer, sheet } = this.slot;
    const index =
      selection?.layer === layer.name && (this.ofWeights ? selection.weight : selection.unit);
    const chosen = index ? ravel(index, this.shape) : undefined;
    if (this.ofWeights) return { chosen };
    const field = reach?.reading === "strength" ? undefined : reach?.layers[layer.name]?.data;
    const isOrigin = reach?.place.layer === layer.name;
    const hasTilePerChannel = sheet.tiles === this.shape[0];
    const silenced = silence.filter((each) => each.layer === layer.name);
    /** @type {[number, string][]} */
    const stamps = [
      ...(dead[layer.name] ?? []).map(
        (channel) => /** @type {[number, string]} */ ([channel, "dead"]),
      ),
      ...silenced.map(({ channel }) => /** @type {[number, string]} */ ([channel, "off"])),
    ];
    const values = /** @type {Trace} */ (trace).activations[layer.name].data;
    return {
      chosen,
      field,
      lit: reach?.hovered && !isOrigin && layer.name !== INPUT ? field : undefined,
      stamps: new Map(hasTilePerChannel ? stamps : []),
      // A window of zeros has a winner too, but marking those would only dot the blank paper.
      winners: winners ? winnersIn(state, layer).filter((cell) => values[cell] !== 0) : undefined,
    };
  }

  /** @param {number} cell */
  #selectionAt(cell) {
    const { name: layer, output_shape } = this.slot.layer;
    const index = unravel(cell, this.shape);
    if (!this.ofWeights) return { layer, unit: index };
    const middle = output_shape.slice(1).map((side) => Math.floor(side / 2));
    return { layer, unit: [index[0], ...middle], weight: index };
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
      unit: unravel(cell, this.shape),
    });
    const value = this.tensor(state)?.data[cell];
    if (value === undefined || !state.trace?.exact) return place;
    const backward = state.view === (this.ofWeights ? "parameter_gradients" : "gradients");
    return `${backward ? "∂loss/∂" : ""}${place} = ${show(value, 7)}`;
  }
}
