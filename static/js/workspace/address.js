/**
 * Reload and Back restore the workspace. The address holds references only; a drawing, an upload
 * and edited weights stay in the browser, in the history entry.
 */

import { ApiError, ask } from "../lib/api.js";
import { givenIn } from "./calls.js";
import { gameAfter } from "./gallery/starts.js";
import { fits } from "./layers.js";
import { notify, report } from "./notices.js";
import { DEFAULT_MODEL, fetchModel, openModel } from "./opening.js";
import { DEFAULTS, store } from "./state.js";

/** @import { State } from "./state.js" */

const CHOICES = {
  view: ["activations", "gradients", "parameters", "parameter_gradients"],
  scale: ["layer", "map", "network"],
  reading: ["could", "did", "strength", "affects"],
  loss: ["cross_entropy", "squared_error"],
  side: ["inspector", "training"],
  tab: ["value", "gradient", "field", "responds", "what-if"],
  attribution: ["saliency", "grad-cam", "occlusion"],
};
const CHOICE_KEYS = /** @type {(keyof typeof CHOICES)[]} */ (Object.keys(CHOICES));
/** @type {(keyof State)[]} What the history entry holds. */
const ENTRY_KEYS = ["source", "transform", "silence", "overwrite"];
/** Browsers refuse to rewrite the address many times a second. */
const SHORTEST_INTERVAL = 350;

/** @param {State} state */
export function toQuery(state) {
  const { model, source, selection } = state;
  const fields = {
    model: model.id === DEFAULT_MODEL ? null : model.id,
    step: state.step,
    sample:
      source.sample && [source.sample.dataset, source.sample.split, source.sample.index].join(),
    ...selection,
    target: state.target,
    centre: state.centre ? null : "off",
    winners: state.winners ? "on" : null,
    ...Object.fromEntries(
      CHOICE_KEYS.map((key) => [key, state[key] === DEFAULTS[key] ? null : state[key]]),
    ),
  };
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return `?${query}`.replaceAll("%2C", ",");
}

/**
 * @param {URLSearchParams} query
 * @returns {Partial<State>}
 */
function fromQuery(query) {
  /** @param {string} key */
  const numbers = (key) => query.get(key)?.split(",").map(Number);
  /** @param {keyof typeof CHOICES} key */
  const choice = (key) => CHOICES[key].find((value) => value === query.get(key)) ?? DEFAULTS[key];
  const [dataset, split, index] = query.get("sample")?.split(",") ?? [];
  const [layer, unit] = [query.get("layer"), numbers("unit")];
  return {
    ...Object.fromEntries(CHOICE_KEYS.map((key) => [key, choice(key)])),
    ...(index && { source: { sample: { dataset, split, index: Number(index) } } }),
    selection: layer && unit ? { layer, unit, weight: numbers("weight") } : null,
    step: numbers("step")?.[0] ?? null,
    target: numbers("target")?.[0] ?? null,
    centre: query.get("centre") !== "off",
    winners: query.get("winners") === "on",
  };
}

/**
 * @param {string} id
 * @returns {Promise<[model: string, wanted: Partial<State>]>}
 */
async function fromShare(id) {
  const { content } = await ask({ path: `/shares/${encodeURIComponent(id)}` });
  const { model, image, centre, transform, silence, overwrite } = content;
  const view = new URLSearchParams(content.view);
  const picture = image && (image.startsWith("data:") ? image : `data:;base64,${image}`);
  const [opening, ...actions] = view.get("game")?.split(",").map(Number) ?? [];
  const source = view.has("game")
    ? await gameAfter({ opening, actions })
    : { ...givenIn({ ...content, image: picture }), drawn: view.has("drawn") };
  const whatIfs = {
    transform: transform ?? {},
    silence: silence ?? [],
    overwrite: overwrite ?? [],
  };
  return [model, { ...fromQuery(view), source, centre: centre ?? true, ...whatIfs }];
}

export async function restoreFromAddress() {
  const query = new URLSearchParams(location.search);
  const share = query.get("share");
  try {
    const [id, wanted] = share
      ? await fromShare(share)
      : [query.get("model") ?? DEFAULT_MODEL, { ...fromQuery(query), ...history.state }];
    const model = await fetchModel(id);
    openModel(model, { ...wanted, step: fits([wanted.step], [model.step]) ? wanted.step : null });
  } catch (error) {
    if (!(error instanceof ApiError && error.status >= 400 && error.status < 500)) throw error;
    openModel(await fetchModel(DEFAULT_MODEL));
    notify(`${error.message}. The default model is shown instead.`);
  }
}

export function keepInAddress() {
  let lastWritten = 0;
  let pending = 0;
  let restoring = false;
  let written = store.state;

  function write() {
    // A walked step borrows the input and the view, and gives them back afterwards.
    const state = {
      ...store.state,
      ...(store.state.walking && { source: written.source, view: written.view }),
    };
    const { source, transform, silence, overwrite } = state;
    // Back retraces jumps between layers, inputs, views and models, but not each cell or stroke.
    const jumped =
      state.model.id !== written.model.id ||
      state.view !== written.view ||
      source.sample !== written.source.sample ||
      (written.selection && state.selection?.layer !== written.selection.layer);
    const isSame = ENTRY_KEYS.every((key) => state[key] === written[key]);
    if (isSame && toQuery(state) === location.search) return; // as after each training report
    const entry = { ...(!source.sample && { source }), transform, silence, overwrite };
    history[jumped ? "pushState" : "replaceState"](entry, "", toQuery(state));
    [written, lastWritten] = [state, performance.now()];
  }

  /** @type {(keyof State)[]} */
  const keys = ["model", "step", "moving", "selection", "target", "centre", "winners"];
  store.watch([...keys, ...CHOICE_KEYS, ...ENTRY_KEYS], ({ moving }) => {
    clearTimeout(pending);
    if (moving || restoring) return;
    pending = setTimeout(write, lastWritten + SHORTEST_INTERVAL - performance.now());
  });
  addEventListener("popstate", async () => {
    clearTimeout(pending);
    restoring = true;
    await restoreFromAddress().catch(report);
    [written, restoring] = [store.state, false];
  });
}
