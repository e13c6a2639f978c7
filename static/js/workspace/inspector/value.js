/** The Value tab: how the selected number follows from the layer before. One view for each rule. */

import { equation, figure, mapsFigure } from "../../figures/figure.js";
import { numberGrid } from "../../figures/number-grid.js";
import { plot } from "../../figures/plot.js";
import { h } from "../../lib/dom.js";
import { count, probability, show, showPlace } from "../../lib/format.js";
import { formula, note, section, table, warning } from "../../lib/prose.js";
import { argmax, ravel, reshaped, sizeOf, unravel } from "../../lib/tensor.js";
import { sceneCall } from "../calls.js";
import { channelOf } from "../focus.js";
import {
  classOf,
  hasFilters,
  hasMaps,
  isLarge,
  layerNamed,
  sourceOf,
  unflattenedShape,
  valueColours,
} from "../layers.js";
import { winnersIn } from "../network/column.js";
import { live } from "./live.js";
import { jumpTo, MOST_TILES, maskOf, openedChannel, termsTable, unitLink } from "./pieces.js";
import { convolution } from "./value-conv.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { Explanation, Layer } from "../../lib/types.js" */
/** @import { Subject } from "./live.js" */

/** @typedef {(subject: Subject, explanation: Explanation) => Children} View */

const MOST_DOTS = 800;
const LONGEST_VECTOR_OF_TILES = 160;

/**
 * One channel of a layer, enlarged. Any cell can be chosen.
 * @param {Subject} subject
 * @param {Layer} layer
 * @param {number} channel
 * @param {Partial<import("../../figures/map-grid.js").Picture> & {side?: number}} options
 */
function channelMap({ model, trace }, layer, channel, options) {
  const map = channelOf(trace?.activations[layer.name], channel);
  if (!map || !hasMaps(layer)) return null;
  return mapsFigure(`${layer.name}[${channel}]`, reshaped(map), {
    side: 144,
    ...valueColours(model, layer.name),
    pick: (cell) => jumpTo(layer.name, channel * map.data.length + cell),
    ...options,
  });
}

/** @type {View} The map before the layer and the map after it. */
function beforeAndAfter(subject, { groups }) {
  const { model, layer, selection } = subject;
  if (!hasMaps(layer)) return null;
  const [channel, ...position] = selection.unit;
  const group = groups.find(({ units }) => units.data.length > 0) ?? groups[0];
  const source = layerNamed(model, group.layer);
  const size = source.output_shape.slice(1);
  const unit = group.units.data[argmax(group.units.data)];
  const read = unit < 0 ? channel : Math.floor(unit / sizeOf(size));
  const winners = layer.rule === "maximum" ? winnersIn(subject, source, read) : [];
  // Thousands of dots would hide the map.
  const marks = {
    field: maskOf(group.units.data, size),
    winners: winners.length <= MOST_DOTS ? winners : [],
  };
  return equation(
    channelMap(subject, source, read, marks),
    "→",
    channelMap(subject, layer, channel, { chosen: ravel(position, layer.output_shape.slice(1)) }),
  );
}

/** @type {View} */
function pixel(subject) {
  const [channel, ...position] = subject.selection.unit;
  const chosen = ravel(position, subject.layer.output_shape.slice(1));
  return [
    channelMap(subject, subject.layer, channel, { side: 290, chosen }),
    note(
      "This is where every explanation ends. The Field tab shows all that this cell can affect.",
    ),
  ];
}

/** @type {View} */
function pooling(subject, explanation) {
  const { rule, groups, total } = explanation;
  const { layer, units, values, factors } = groups[0];
  const winner = rule === "maximum" ? argmax(factors.data) : undefined;
  const window = numberGrid("window", values, {
    chosen: winner,
    pick: (cell) => jumpTo(layer, units.data[cell]),
    isPadding: (cell) => units.data[cell] < 0,
  });
  const result = formula(winner === undefined ? "mean" : "max", " = ", h("b", {}, show(total)));
  if (winner === undefined)
    return [beforeAndAfter(subject, explanation), section("This window", equation(window, result))];
  const ties = Array.from(values.data).filter(
    (value, cell) => units.data[cell] >= 0 && value === values.data[winner],
  );
  const unit = unravel(units.data[winner], sourceOf(subject.model, subject.layer).output_shape);
  return [
    beforeAndAfter(subject, explanation),
    section(
      "This window",
      equation(window, result),
      note(
        "The winner is ",
        unitLink({ layer, unit }),
        ties.length > 1 && `, the first of ${ties.length} that tie`,
        ". ",
        sizeOf(subject.layer.output_shape.slice(1)) <= MOST_DOTS &&
          "Dots mark every window’s winner.",
      ),
    ),
  ];
}

/** @type {View} The curve is drawn through the layer's own inputs and outputs. */
function curve(subject, explanation) {
  const { trace, layer } = subject;
  const [term] = explanation.terms;
  // Of a large network, or where each channel has a curve of its own, one map gives the points.
  const oneMap = hasMaps(layer) && (isLarge(subject.model) || layer.parameter_count > 0);
  const [inputs, outputs] = [term.layer, layer.name].map((name) => {
    const tensor = trace?.activations[name];
    return (oneMap ? channelOf(tensor, subject.selection.unit[0]) : tensor)?.data ?? [];
  });
  const step = Math.ceil(inputs.length / 2000);
  /** @type {[number, number][]} */
  const points = [[term.value, term.product]];
  if (!subject.silence.length && inputs.length === outputs.length)
    for (let i = 0; i < inputs.length; i += step) points.push([inputs[i], outputs[i]]);
  points.sort((a, b) => a[0] - b[0]);
  /** @type {(axis: number) => {range: [number, number]}} */
  const spanning = (axis) => ({
    range: [
      Math.min(0, ...points.map((point) => point[axis])),
      Math.max(0, ...points.map((point) => point[axis])),
    ],
  });
  const chart = plot(`${layer.title} at ${show(term.value)}`, {
    width: 320,
    height: 130,
    x: spanning(0),
    y: spanning(1),
    lines: [{ points, style: "plain" }],
    dots: [[term.value, term.product]],
  });
  const isGate = explanation.rule === "gate";
  return [
    beforeAndAfter(subject, explanation),
    section(
      "This cell",
      formula(
        isGate ? "max(0, " : `${layer.type}(`,
        show(term.value),
        ") = ",
        h("b", {}, show(term.product)),
      ),
      note(
        "Its input is ",
        unitLink({ layer: term.layer, unit: term.unit ?? [] }),
        ". ",
        isGate && `The gate is ${term.factor ? "open" : "shut"}.`,
      ),
      figure("output against input, over this layer’s values", chart),
    ),
  ];
}

/** @type {View} */
function flattening({ model, layer, selection, trace }, { terms: [term] }) {
  const source = sourceOf(model, layer);
  const [shape, unit] = [source.output_shape, term.unit ?? []];
  const parts = unit.map((index, axis) =>
    axis < unit.length - 1 ? `${index}×${sizeOf(shape.slice(axis + 1))}` : index,
  );
  const index = ravel(selection.unit, layer.output_shape);
  const cells = sizeOf(shape.slice(1));
  const isFew = shape[0] <= MOST_TILES && !isLarge(model);
  const first = isFew ? 0 : unit[0] * cells;
  const tensor = trace?.activations[source.name];
  const one = hasMaps(source) && channelOf(tensor, unit[0]);
  const maps = isFew ? tensor : one && reshaped(one);
  const pick = (/** @type {number} */ cell) => jumpTo(layer.name, first + cell);
  return section(
    "From cell to index",
    maps &&
      mapsFigure(isFew ? source.name : `${source.name}[${unit[0]}]`, maps, {
        side: cells > 1 ? 76 : 20,
        across: cells > 1 ? 4 : 12,
        chosen: index - first,
        pick,
      }),
    formula(
      unitLink({ layer: source.name, unit }),
      ` → ${parts.join(" + ")} = `,
      h("b", {}, index),
    ),
  );
}

/**
 * A long vector as one map, as nearly square as its length allows.
 * @param {number} length
 */
function foldedShape(length) {
  let height = Math.floor(Math.sqrt(length));
  while (length % height) height--;
  return [1, height, length / height];
}

/** @type {View} */
function dense({ model, layer }, explanation) {
  const [group] = explanation.groups;
  const read = unflattenedShape(model, sourceOf(model, layer));
  const asMaps = sizeOf(read.slice(1)) > 1 && read[0] <= 2 * MOST_TILES;
  const isLong = !asMaps && sizeOf(read) > LONGEST_VECTOR_OF_TILES;
  const shape = asMaps ? read : isLong ? foldedShape(sizeOf(read)) : [sizeOf(read)];
  const layout = asMaps ? { side: 22, across: 4 } : isLong ? { side: 96 } : { side: 11, across: 8 };
  const pick = (/** @type {number} */ cell) => jumpTo(group.layer, cell);
  return [
    group &&
      section(
        asMaps ? "Its weights, laid out like the maps they read" : "One weight for each input",
        equation(
          mapsFigure("inputs", reshaped(group.values, shape), { ...layout, pick }),
          "×",
          mapsFigure("weights", reshaped(group.factors, shape), { ...layout, pick }),
          "=",
          mapsFigure("contributions", reshaped(group.products, shape), { ...layout, pick }),
        ),
      ),
    section("The largest contributions", termsTable(explanation, ["input", "weight"])),
  ];
}

/** @type {View} */
function softmax({ model, layer, selection }, { groups: [group], total, value, terms }) {
  const own = ravel(selection.unit, layer.output_shape);
  const leading = terms.map((term) => ravel(term.unit ?? [], layer.output_shape));
  const listed = [...new Set([own, ...leading])].sort((a, b) => a - b);
  const [scores, powers] = [group.values.data, group.products.data];
  const top = scores[leading[0]];
  /** @type {Children[][]} */
  const rows = listed.map((index) => {
    const place = { layer: group.layer, unit: unravel(index, layer.output_shape) };
    const name = classOf(model, place) ?? showPlace(place);
    return [
      unitLink(place, name),
      show(scores[index]),
      show(powers[index]),
      probability(powers[index] / total),
    ];
  });
  const unlisted = scores.length - listed.length;
  const rest = listed.reduce((left, index) => left - powers[index], total);
  if (unlisted)
    rows.push([`${count(unlisted)} smaller`, "", show(rest), probability(rest / total)]);
  return section(
    "From scores to probabilities",
    formula(`${show(powers[own], 7)} ÷ ${show(total, 7)} = `, h("b", {}, show(value, 7))),
    table(
      ["class", "score", ["e", h("sup", {}, "score − top")], "share"],
      [...rows, ["total", "", show(total), "100%"]],
      {
        chosen: listed.indexOf(own),
        total: true,
      },
    ),
    note(
      `Taking the top score, ${show(top)}, from each keeps the powers small and changes no share.`,
    ),
  );
}

/** @type {View} Serves any layer, whatever its rule. */
function plainTerms(subject, explanation) {
  const isLocal = subject.layer.wiring !== "mixing" && explanation.groups.length > 0;
  return [
    isLocal && beforeAndAfter(subject, explanation),
    section(
      "This cell",
      termsTable(
        explanation,
        ["input", "factor"],
        subject.layer.parameter_count ? "bias" : "shift",
      ),
    ),
  ];
}

/** @type {View} */
function lookup(subject, explanation) {
  const [{ layer, unit, value, product }] = explanation.terms;
  return [
    beforeAndAfter(subject, explanation),
    section(
      "This cell",
      formula(
        `weight[${subject.selection.unit[0]}, ${Math.round(value)}] = `,
        h("b", {}, show(product)),
      ),
      note(
        "The word’s number, which picks the column, is ",
        unitLink({ layer, unit: unit ?? [] }),
        ".",
      ),
    ),
  ];
}

/**
 * @param {Layer} layer
 * @returns {View}
 */
function viewFor({ rule, wiring, window }) {
  if (wiring === "reshaping") return flattening;
  if (rule === "weighted_sum" && wiring === "mixing" && !window) return dense;
  /** @type {Record<string, View>} */
  const byRule = {
    given: pixel,
    maximum: pooling,
    mean: pooling,
    gate: curve,
    function: curve,
    share: softmax,
    lookup,
  };
  return byRule[rule] ?? plainTerms;
}

/** @param {Subject} subject */
const someInputs = (subject) =>
  subject.layer.parameter_shapes.weight[1] > MOST_TILES && {
    max_inputs: MOST_TILES,
    around: openedChannel(subject),
  };

/** @param {AbortSignal} until */
export const valueTab = (until) =>
  live(
    until,
    ["inputChannel", "sliding", "trace"],
    (subject) => {
      const { layer, unit } = subject.selection;
      return {
        cell: sceneCall(subject, "explain/value", { layer, unit, terms: 10 }),
        map:
          hasFilters(subject.layer) &&
          sceneCall(subject, "explain/map", { layer, channel: unit[0], ...someInputs(subject) }),
      };
    },
    (subject, { cell, map }) => {
      const tooManyToShow = cell.groups.length === 0 && cell.terms.length > 0;
      const view = tooManyToShow ? plainTerms : viewFor(subject.layer);
      return [
        cell.silenced && warning("This channel is silenced, so later layers read 0."),
        map && !tooManyToShow ? convolution(subject, cell, map) : view(subject, cell),
      ];
    },
  );
