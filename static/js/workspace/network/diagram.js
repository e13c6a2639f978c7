/** The whole network, as columns of maps. */

import { byId, fill, h } from "../../lib/dom.js";
import { largestMagnitude } from "../../lib/tensor.js";
import { theme } from "../../lib/theme.js";
import { store } from "../state.js";
import { ClassColumn } from "./classes.js";
import { Column } from "./column.js";
import { layOut } from "./layout.js";
import { Wires } from "./wires.js";

/** @import { Slot } from "./layout.js" */

const SHORTEST = 330;

/** @param {Slot} slot */
function nameOnly({ layer, x, width }) {
  const style = { left: `${x}px`, width: `${width}px` };
  return h(
    "div",
    { class: "column passive", style, title: `${layer.title} has no weights` },
    layer.name,
  );
}

export function mountDiagram() {
  const [viewport, stage] = [byId("viewport"), byId("stage")];
  const wires = new Wires();
  /** @type {Slot[]} */
  let wired = [];
  /** @type {(Column | ClassColumn)[]} */
  let columns = [];
  let builtFor = "";

  function build() {
    const { model, view } = store.state;
    const ofWeights = view.startsWith("parameter");
    const room = {
      width: viewport.clientWidth,
      height: Math.max(SHORTEST, viewport.offsetHeight - 12),
    };
    const key = JSON.stringify([model.id, ofWeights, room, devicePixelRatio]);
    if (key === builtFor) return;
    builtFor = key;
    const { slots, width } = layOut(model, ofWeights, room);
    Object.assign(stage.style, { width: `${width}px`, height: `${room.height}px` });
    const drawn = slots.filter((slot) => slot.shows !== "name");
    columns = drawn.map((slot) =>
      slot.shows === "classes" ? new ClassColumn(slot) : new Column(slot),
    );
    wired = ofWeights ? [] : slots;
    const names = slots.filter((slot) => slot.shows === "name").map(nameOnly);
    fill(
      stage,
      wires.element,
      names,
      columns.map((column) => column.element),
    );
    connect();
    paint();
  }

  function connect() {
    const { state } = store;
    wires.connect(wired, state);
    wires.light(state.hover ?? state.selection);
  }

  function paint() {
    const { state } = store;
    stage.ariaBusy = !state.trace;
    const tensors =
      state.scale === "network"
        ? columns.map((each) => each instanceof Column && each.tensor(state))
        : [];
    const limit = Math.max(
      0,
      ...tensors.map((tensor) => (tensor ? largestMagnitude(tensor.data) : 0)),
    );
    for (const column of columns) column.paint(state, limit);
  }

  store.watch(["model", "view"], build);
  new ResizeObserver(build).observe(viewport);
  store.watch(["scale", "winners", "selection", "reach", "dead", "view"], paint);
  store.watch(["hover", "selection"], ({ hover, selection }) => wires.light(hover ?? selection));
  store.watch(["trace"], ({ trace }) => {
    paint();
    if (trace?.exact) connect();
    // For anything that times the page: `detail` says when the hand made what is now shown.
    stage.dispatchEvent(new CustomEvent("painted", { detail: trace?.source.at }));
  });
  theme.watch(["dark"], paint);
}
