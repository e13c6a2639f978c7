/** Say what a model's outputs are called, and how its input must be scaled. */

import { ApiError, ask } from "../../lib/api.js";
import { byId, fill, h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { createOwned, ownerKey } from "../../lib/owner.js";
import { sizeOf } from "../../lib/tensor.js";
import { takesPictures } from "../layers.js";
import { showFailure } from "../notices.js";
import { fetchModel, openModel } from "../opening.js";
import { store } from "../state.js";

/** @import { Preparation } from "../../lib/types.js" */

const IMAGENET_CLASSES = 1000;
const PLAIN = { scale: 1, mean: [0], std: [1], bgr: false };
/** @type {Record<string, typeof PLAIN>} */
const HABITS = {
  "0 to 1": PLAIN,
  "0 to 255": { ...PLAIN, scale: 255 },
  "−1 to 1": { ...PLAIN, mean: [0.5], std: [0.5] },
  "MNIST (PyTorch)": { ...PLAIN, mean: [0.1307], std: [0.3081] },
  "ImageNet (PyTorch)": { ...PLAIN, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] },
  "ImageNet (Caffe, Keras)": { ...PLAIN, scale: 255, mean: [103.939, 116.779, 123.68], bgr: true },
};

const fields = () => byId("model-settings-form").elements;

/** @param {Partial<Preparation>} scaling */
function showScaling({ scale = 1, mean = [0], std = [1], bgr = false }) {
  const form = fields();
  [form.scale.value, form.mean.value, form.std.value] = [scale, mean.join(", "), std.join(", ")];
  form.bgr.checked = bgr;
  showHabit();
}

function typedScaling() {
  const { scale, mean, std, bgr } = fields();
  /** @param {HTMLInputElement} field */
  const numbers = (field) =>
    field.value
      .replaceAll("−", "-")
      .split(/[\s,;]+/)
      .filter(Boolean)
      .map(Number);
  return { scale: scale.valueAsNumber, mean: numbers(mean), std: numbers(std), bgr: bgr.checked };
}

function showHabit() {
  const typed = JSON.stringify(typedScaling());
  fields().habit.value =
    Object.keys(HABITS).find((name) => JSON.stringify(HABITS[name]) === typed) ?? "";
}

export function openModelSettings() {
  const { model } = store.state;
  const form = fields();
  const outputs = sizeOf(model.layers.at(-1)?.output_shape ?? []);
  const habits = Object.keys(HABITS).filter(
    (name) => HABITS[name].mean.length <= model.input_shape[0],
  );
  fill(
    form.habit,
    habits.map((name) => h("option", {}, name)),
    h("option", { value: "" }, "Other"),
  );
  form.title.value = model.name;
  form.classes.value = model.classes?.join("\n") ?? "";
  form.kind.value = model.preparation.kind;
  form.scaling.hidden = form.scaling.disabled = !takesPictures(model);
  byId("class-count").textContent = `${counted(outputs, "name")}, one on each line`;
  byId("imagenet-offer").hidden = outputs !== IMAGENET_CLASSES;
  showScaling(model.preparation);
  fill(byId("model-settings-status"));
  byId("model-settings").showModal();
}

function typedCard() {
  const { model } = store.state;
  const { title, classes, kind } = fields();
  /** @type {string[]} */
  const lines = classes.value.trim().split("\n");
  const names = (lines.length > 1 ? lines : lines[0].split(",")).map((name) => name.trim());
  const kept = kind.value === model.preparation.kind ? model.preparation : { kind: kind.value };
  return {
    name: title.value,
    ...(names[0] && { classes: names }),
    ...(takesPictures(model) && { preparation: { ...kept, ...typedScaling() } }),
  };
}

/** Somebody else's model cannot change, so the settings go to a copy of it. */
async function save() {
  const { model, source, selection } = store.state;
  const [body, token] = [typedCard(), ownerKey()];
  const copy = () => createOwned("/models", { from: model.id, ...body });
  const saved = await (model.built_in || !token
    ? copy()
    : ask({ path: `/models/${model.id}`, method: "PATCH", body, token }).catch((error) =>
        error instanceof ApiError && error.status === 403 ? copy() : Promise.reject(error),
      ));
  const sameKind = saved.preparation.kind === model.preparation.kind;
  openModel(await fetchModel(saved.id), sameKind ? { source, selection } : {});
  byId("model-settings").close();
}

export function mountModelSettings() {
  const form = byId("model-settings-form");
  byId("open-model-settings").addEventListener("click", () => {
    byId("models").close();
    openModelSettings();
  });
  /** @param {unknown} error */
  const explain = (error) => showFailure(byId("model-settings-status"), error);
  byId("use-imagenet").addEventListener("click", () =>
    ask({ path: "/classes/imagenet" }).then((names) => {
      form.elements.classes.value = names.join("\n");
    }, explain),
  );
  form.addEventListener("input", (/** @type {Event} */ { target }) => {
    if (target !== form.elements.habit) showHabit();
    else if (form.elements.habit.value) showScaling(HABITS[form.elements.habit.value]);
  });
  form.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    save().catch(explain);
  });
}
