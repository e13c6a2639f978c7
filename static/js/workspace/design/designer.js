/** The network designer. It edits a draft, and creating makes a new model, so nothing is lost. */

import { ask } from "../../lib/api.js";
import { codeBlock, dropdown } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { count, counted, showShape } from "../../lib/format.js";
import { newestWins } from "../../lib/tasks.js";
import { sizeOf } from "../../lib/tensor.js";
import { report, showFailure } from "../notices.js";
import { store } from "../state.js";
import { createAndOpen, myWork } from "../training/copies.js";
import { fetchStartingPoints } from "../training/experiments.js";
import { showTraining } from "../training/run.js";
import { startFields } from "../training/settings.js";
import { pause } from "../training/trainer.js";
import { layerRow } from "./layer-row.js";

/** @import { StartingPoint } from "../training/experiments.js" */
/** @import { Draft, LayerType } from "./layer-row.js" */

/** @typedef {{id: string, name: string, shape: number[], classes: string[]}} Dataset */
/** @typedef {{name: string, dataset: string | null, seed: number, initialisation: string, architecture: {input_shape: number[], layers: Draft[]}}} Design */

/** @type {Record<string, number>} What a newly added layer gets for the options that it must have. */
const FIRST_VALUES = { filters: 8, kernel: 3, units: 32, padding: 1, words: 1000, channels: 8 };

/** @type {{types: LayerType[], networks: StartingPoint[], datasets: Dataset[]}} */
let catalogue;
/** @type {Design} */
let design;
let designedFrom = "";
let outputs = 0;
/** @type {ReturnType<typeof layerRow>[]} */
let rows = [];

/**
 * Name every layer and drop the inputs that only say "the one before", so that layers can move.
 * @param {any} model A body for POST /models, or a model.
 * @returns {Design}
 */
export function designFrom({ name, dataset, initialisation = "he", architecture }) {
  /** @type {Draft[]} */
  const layers = [];
  for (const { inputs, ...layer } of structuredClone(architecture.layers)) {
    const ordinal = layers.filter(({ type }) => type === layer.type).length + 1;
    const isUsual =
      !inputs || (inputs.length === 1 && inputs[0] === (layers.at(-1)?.name ?? "input"));
    layers.push({ name: `${layer.type}${ordinal}`, ...layer, ...(!isUsual && { inputs }) });
  }
  return { name, dataset, seed: 0, initialisation, architecture: { ...architecture, layers } };
}

/**
 * Give a design the data set's input shape, and a last layer with a unit for each class.
 * @param {Design} target
 * @param {Dataset} dataset
 */
export function fitTo(target, { id, shape, classes }) {
  target.dataset = id;
  target.architecture.input_shape = shape;
  const last = target.architecture.layers.findLast((layer) => "units" in layer);
  if (last) last.units = classes.length;
  return target;
}

const check = newestWins(
  async () => {
    const [checked, architecture] = [rows, design.architecture];
    const { layers, problem, pytorch, parameter_count, multiply_adds } = await ask({
      path: "/architectures/check",
      body: architecture,
    });
    for (const [i, row] of checked.entries())
      row.showResult(layers[i], problem?.index === i ? problem.message : undefined);
    outputs = sizeOf(layers.at(-1)?.output_shape ?? []);
    byId("design-create").disabled = Boolean(problem);
    const totals = problem
      ? problem.message
      : `${counted(parameter_count, "parameter")}, ${count(multiply_adds)} multiply-adds an example`;
    fill(byId("design-status"), problem && checked.length ? "One layer cannot work yet." : totals);
    fill(byId("design-code"), pytorch && codeBlock(pytorch));
  },
  (error) => showFailure(byId("design-status"), error),
);

/** @param {string} type */
function addLayer(type) {
  const { layers } = design.architecture;
  const { required, joins } = /** @type {LayerType} */ (
    catalogue.types.find((each) => each.type === type)
  );
  let ordinal = 1;
  while (layers.some(({ name }) => name === `${type}${ordinal}`)) ordinal++;
  // A layer that works on maps goes before the flatten, and others before the class scores.
  const [flatten, scores] = [
    layers.findIndex((each) => each.type === "flatten"),
    layers.findLastIndex((each) => "units" in each),
  ];
  const wanted =
    type === "softmax" ? -1 : required.includes("units") || flatten < 0 ? scores : flatten;
  const place = wanted < 0 ? layers.length : wanted;
  const before = ["input", ...layers.slice(0, place).map(({ name }) => name)];
  const options = Object.fromEntries(required.map((key) => [key, FIRST_VALUES[key]]));
  layers.splice(place, 0, {
    type,
    name: `${type}${ordinal}`,
    ...options,
    ...(joins && { inputs: before.slice(-2) }),
  });
  render();
  rows[place].element.querySelector("input")?.focus();
}

function renderLayers() {
  const { layers } = design.architecture;
  rows = layers.map((draft, i) =>
    layerRow(
      draft,
      /** @type {LayerType} */ (catalogue.types.find(({ type }) => type === draft.type)),
      {
        changed: check,
        move(by) {
          layers.splice(Math.max(0, i + by), 0, ...layers.splice(i, 1));
          renderLayers();
        },
        remove() {
          layers.splice(i, 1);
          renderLayers();
        },
      },
    ),
  );
  fill(
    byId("design-layers"),
    rows.map((row) => row.element),
  );
  check();
}

function render() {
  const { networks, datasets, types } = catalogue;
  /** @type {(first: string, items: any[], key: string, text: string) => [string, string][]} */
  const choices = (first, items, key, text) => [
    ["", first],
    ...items.map((each) => /** @type {[string, string]} */ ([each[key], each[text]])),
  ];
  const name = h("input", { type: "text", value: design.name, maxlength: 200 });
  name.addEventListener("input", () => Object.assign(design, { name: name.value }));
  fill(
    byId("design-top"),
    dropdown("Start from", choices("choose…", networks, "id", "title"), "", (id) => {
      const chosen = networks.find((each) => each.id === id);
      const own = datasets.find((each) => each.id === design.dataset && "bytes" in each);
      if (chosen) design = own ? fitTo(designFrom(chosen.model), own) : designFrom(chosen.model);
      fill(byId("design-note"), chosen?.summary);
      render();
    }),
    dropdown("Data", choices("none", datasets, "id", "name"), design.dataset ?? "", (id) => {
      const dataset = datasets.find((each) => each.id === id);
      design = dataset ? fitTo(design, dataset) : { ...design, dataset: null };
      render();
    }),
    h("label", { class: "field" }, h("span", {}, "Name"), name),
  );
  fill(byId("design-input"), `Input ${showShape(design.architecture.input_shape)}`);
  fill(
    byId("design-bottom"),
    dropdown(
      "Add a layer",
      choices("choose…", types, "type", "title"),
      "",
      (type) => type && addLayer(type),
    ),
    startFields(design, (changes) => Object.assign(design, changes)),
  );
  renderLayers();
}

/** @param {Dataset} [dataset] To design for, starting from the first well-known network. */
export async function openDesigner(dataset) {
  const [types, { networks }, builtIn, mine] = await Promise.all([
    ask({ path: "/layer-types" }),
    fetchStartingPoints(),
    ask({ path: "/datasets" }),
    myWork(),
  ]);
  catalogue = { types, networks, datasets: [...builtIn, ...mine.datasets] };
  const { model } = store.state;
  if (dataset) design = { ...fitTo(designFrom(networks[0].model), dataset), name: dataset.name };
  else if (designedFrom !== model.id) design = designFrom({ ...model, name: "My network" });
  designedFrom = model.id;
  fill(byId("design-note"), "Creating makes a new model with fresh weights. The open one is kept.");
  render();
  byId("design").showModal();
}

/** While the design reads what the open model does, it prepares and names things the same way. */
function inherited() {
  const { dataset, input_shape, preparation, classes } = store.state.model;
  const isAlike =
    dataset === design.dataset && String(input_shape) === String(design.architecture.input_shape);
  return isAlike && { preparation, ...(classes?.length === outputs && { classes }) };
}

async function create() {
  await pause();
  await createAndOpen({ ...design, ...inherited(), name: design.name.trim() || undefined });
  byId("design").close();
  showTraining("curves");
}

export function mountDesigner() {
  byId("open-design").addEventListener("click", () => openDesigner().catch(report));
  byId("design-create").addEventListener("click", () =>
    create().catch((error) => showFailure(byId("design-status"), error)),
  );
}
