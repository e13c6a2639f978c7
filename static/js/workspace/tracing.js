/** Keep the trace, the lit field and the dead channels in step with the rest of the state. */

import { ask, follow } from "../lib/api.js";
import { Cancellable, newestWins } from "../lib/tasks.js";
import { argmax, unravel } from "../lib/tensor.js";
import { modelCall, objectiveOf, SCENE_KEYS, sceneCall, WEIGHT_KEYS } from "./calls.js";
import { narrowingToFocus } from "./focus.js";
import { INPUT, isLarge, layerNamed } from "./layers.js";
import { narrowingToView, overview, startOverview } from "./network/overview.js";
import { report } from "./notices.js";
import { store } from "./state.js";

/** @import { State, Trace } from "./state.js" */

/** @param {State} state */
export function traceCall(state) {
  const { view, moving, winners } = state;
  const large = isLarge(state.model);
  const backward = view.endsWith("gradients");
  // While the pen moves, ask only for what the diagram shows, in one byte a value.
  const parts = moving
    ? [view, winners && "selections"]
    : ["activations", "selections", "parameters", view];
  return sceneCall(state, "trace", {
    include: [...new Set(parts)].filter((part) => part && !(large && part.startsWith("parameter"))),
    ...(large && narrowingToFocus(state)),
    ...(backward && objectiveOf(state)),
    ...(moving && { encoding: "int8" }),
  });
}

/**
 * @param {any} answer
 * @param {State} asked
 * @returns {Trace}
 */
export function byLayer({ layers, input, input_gradient, ...summary }, { model, source, moving }) {
  /** @param {string} key */
  const gather = (key) =>
    Object.fromEntries(
      layers.flatMap((/** @type {any} */ { name, channels, [key]: part }) =>
        part ? [[name, channels ? { ...part, channels } : part]] : [],
      ),
    );
  const earlier = isLarge(model) ? null : store.state.trace;
  return {
    ...summary,
    source,
    exact: !moving,
    activations: { ...earlier?.activations, [INPUT]: input, ...gather("activation") },
    gradients: { [INPUT]: input_gradient, ...gather("gradient") },
    selections: { ...earlier?.selections, ...gather("selection") },
    parameters: { ...earlier?.parameters, ...gather("parameters") },
    parameter_gradients: gather("parameter_gradients"),
  };
}

/**
 * The most active unit of the first layer: something worth explaining when the page opens.
 * @param {State} state
 * @param {Trace} trace
 */
function firstSelection({ model }, trace) {
  const layer = model.layers[0].name;
  const { shape, data } = trace.activations[layer] ?? {};
  return data ? { layer, unit: unravel(argmax(data), shape) } : null;
}

async function fetchTrace() {
  const asked = store.state;
  if (asked.walking) return;
  const answer = await ask(traceCall(asked));
  if (asked.model.id !== store.state.model.id || store.state.walking) return;
  const trace = byLayer(answer, asked);
  const selection = store.state.selection ?? (trace.exact ? firstSelection(asked, trace) : null);
  store.set({ trace, selection });
}

/** @param {State} state */
export function reachCall(state) {
  const place = state.hover ?? state.selection;
  if (!place) return null;
  const reading = place.layer === INPUT ? "affects" : state.reading;
  const inView = isLarge(state.model) && narrowingToView(state, false);
  const narrowing = inView && { ...inView, layers: [INPUT, ...inView.layers] };
  const fields = { layer: place.layer, unit: place.unit, reading, ...narrowing };
  if (reading === "strength") return sceneCall(state, "reach", fields);
  return (reading === "did" ? sceneCall : modelCall)(state, "reach", {
    ...fields,
    encoding: "int8",
  });
}

async function fetchReach() {
  const asked = store.state;
  const { model, hover, selection, tab } = asked;
  const call = reachCall(asked);
  // A selected unit that reads everything would only outline everything.
  const isLocal =
    selection && selection.layer !== INPUT && layerNamed(model, selection.layer).receptive_field;
  if (!call || !(hover || isLocal || tab === "field")) return store.set({ reach: null });
  const { page } = overview.state;
  const answer = await ask(call);
  const { layer, unit, reading } = call.body;
  if (model.id !== store.state.model.id || page !== overview.state.page) return;
  store.set({ reach: { place: { layer, unit }, reading, hovered: hover !== null, ...answer } });
}

/** @param {AbortSignal} signal */
async function findDeadChannels(signal) {
  if (store.state.training) return;
  if (!store.state.model.dataset || isLarge(store.state.model)) return store.set({ dead: {} });
  const call = modelCall(store.state, "dead-channels", { examples: 500, silence: [] });
  store.set({ dead: (await follow(call, () => {}, signal)).dead });
}

export function startTracing() {
  const refreshReach = newestWins(fetchReach, report);
  const deadSearch = new Cancellable();
  const refreshTrace = newestWins(fetchTrace, report);
  store.watch([...SCENE_KEYS, "moving", "walking", "view", "target", "loss"], refreshTrace);
  let focus = "";
  store.watch(["selection"], (state) => {
    const before = focus;
    focus = isLarge(state.model) ? JSON.stringify(narrowingToFocus(state)) : "";
    if (before && focus !== before) refreshTrace();
  });
  startOverview();
  overview.watch(["page", "inView"], () => isLarge(store.state.model) && refreshReach());
  store.watch(["hover", "selection", "reading", "tab", "connection"], refreshReach);
  store.watch(["trace"], ({ reading }) => ["did", "strength"].includes(reading) && refreshReach());
  store.watch([...WEIGHT_KEYS, "training"], () => deadSearch.start(findDeadChannels, report));
}
