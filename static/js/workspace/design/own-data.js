/** Data of one's own: draw a few examples of each class, or upload a zip or an .npz. */

import { Pad } from "../../figures/pad.js";
import { button, iconButton } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { count, counted, showShape } from "../../lib/format.js";
import { createOwned } from "../../lib/owner.js";
import { note, warning } from "../../lib/prose.js";
import { remembered } from "../../lib/storage.js";
import { onFileChosen } from "../input/files.js";
import { report, showFailure } from "../notices.js";
import { createAndOpen } from "../training/copies.js";
import { fetchStartingPoints } from "../training/experiments.js";
import { showTraining } from "../training/run.js";
import { pause, train } from "../training/trainer.js";
import { designFrom, fitTo, openDesigner } from "./designer.js";

/** @typedef {{name: string, images: string[]}} DrawnClass */

const FEWEST_EXAMPLES = 3;
/** A handful of drawings goes a long way when every batch shifts, turns and zooms them anew. */
const FEW_SHOT = { settings: { augmentation: 2, batch_size: 16 }, steps: 400 };

/** @type {DrawnClass[]} */
const classes =
  JSON.parse(remembered.convscopeDrawings ?? "null") ??
  ["circle", "star"].map((name) => ({ name, images: [] }));

function saveDraft() {
  remembered.convscopeDrawings = JSON.stringify(classes);
}

/** @param {Pad} pad */
function renderClasses(pad) {
  /** @param {() => unknown} change */
  const editing = (change) => () => {
    change();
    saveDraft();
    fill(byId("drawn-status"));
    renderClasses(pad);
  };
  const rows = classes.map((each, place) => {
    const name = h("input", {
      type: "text",
      value: each.name,
      maxlength: 200,
      placeholder: "name",
      "aria-label": `Name of class ${place + 1}`,
    });
    name.addEventListener("input", () => {
      each.name = name.value;
      saveDraft();
    });
    const keep = editing(() => {
      if (pad.strokes.length) each.images.push(pad.toImage());
      pad.show(null);
    });
    const examples = each.images.map((src, i) => {
      const onclick = editing(() => each.images.splice(i, 1));
      return h(
        "button",
        { type: "button", title: "Remove this example", onclick },
        h("img", { src, alt: `Remove example ${i + 1}` }),
      );
    });
    return h(
      "li",
      { class: "card" },
      h(
        "div",
        { class: "row tight" },
        name,
        button("Add the drawing", keep, { "data-key": `add ${place}` }),
        iconButton(
          "close",
          `Remove class ${place + 1}`,
          editing(() => classes.splice(place, 1)),
        ),
      ),
      h("div", { class: "thumbnails" }, examples),
    );
  });
  const another = button(
    "Add a class",
    editing(() => classes.push({ name: "", images: [] })),
  );
  fill(byId("drawn-classes"), rows, h("li", {}, another));
}

function whatIsMissing() {
  const names = classes.map(({ name }) => name.trim());
  if (classes.length < 2) return "Add a second class, so that there is something to tell apart.";
  if (names.includes("") || new Set(names).size < names.length)
    return "Give each class a name of its own.";
  const short = classes.find(({ images }) => images.length < FEWEST_EXAMPLES);
  return (
    short &&
    `Draw at least ${FEWEST_EXAMPLES} examples of “${short.name}”. Five or more are better.`
  );
}

async function trainOnDrawings() {
  const missing = whatIsMissing();
  if (missing) return fill(byId("drawn-status"), warning(missing));
  const name = classes
    .map((each) => each.name.trim())
    .join(", ")
    .slice(0, 200);
  const examples = classes.flatMap((each) =>
    each.images.map((image) => ({ label: each.name.trim(), image })),
  );
  const [dataset, { networks }] = await Promise.all([
    createOwned("/datasets", { name, kind: "drawing", examples }),
    fetchStartingPoints(),
    pause(),
  ]);
  await createAndOpen({
    ...fitTo(designFrom(networks[0].model), dataset),
    name,
    settings: FEW_SHOT.settings,
  });
  byId("own-data").close();
  showTraining("curves");
  await train(FEW_SHOT.steps);
}

/** @param {File} file */
async function upload(file) {
  const status = byId("upload-status");
  fill(status, h("progress", { "aria-label": `Reading ${file.name}` }));
  const name = file.name.replace(/\.\w+$/, "").slice(0, 200) || file.name;
  const dataset = await createOwned(
    `/datasets/import?${new URLSearchParams({ name, kind: byId("data-kind").value })}`,
    file,
  );
  const { splits, shape, skipped } = dataset;
  const design = () => {
    byId("own-data").close();
    openDesigner(dataset).catch(report);
  };
  fill(
    status,
    h(
      "p",
      {},
      h("b", {}, name),
      `: ${count(splits.train)} training and ${count(splits.test)} test examples of ${showShape(shape)}.`,
    ),
    note(`Classes: ${dataset.classes.join(", ")}`),
    skipped.map((/** @type {any} */ each) =>
      note(
        `Skipped ${counted(each.count, "item")} because ${each.reason}: ${each.names.slice(0, 3).join(", ")}`,
      ),
    ),
    h("div", {}, button("Design a network for it", design, { class: "primary" })),
  );
}

export function mountOwnData() {
  const nothing = () => {};
  const pad = new Pad(byId("class-pad"), { start: nothing, change: nothing, end: nothing });
  pad.show(null);
  byId("class-pad-clear").addEventListener("click", () => pad.show(null));
  byId("open-own-data").addEventListener("click", () => {
    renderClasses(pad);
    byId("own-data").showModal();
  });
  byId("train-on-drawings").addEventListener("click", () =>
    trainOnDrawings().catch((error) => showFailure(byId("drawn-status"), error)),
  );
  onFileChosen("choose-data", (file) =>
    upload(file).catch((error) => showFailure(byId("upload-status"), error)),
  );
}
