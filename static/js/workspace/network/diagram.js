/** The whole network, as columns of maps. */

import { byId, fill, h } from "../../lib/dom.js";
import { throttled } from "../../lib/tasks.js";
import { largestMagnitude } from "../../lib/tensor.js";
import { theme } from "../../lib/theme.js";
import { isLarge } from "../layers.js";
import { store } from "../state.js";
import { ClassColumn } from "./classes.js";
import { Column } from "./column.js";
import { layOut } from "./layout.js";
import { currentCrops, overview } from "./overview.js";
import { Wires } from "./wires.js";

/** @import { State } from "../state.js" */
/** @import { Slot } from "./layout.js" */

const SHORTEST = 330;
const MARGIN = 200;
/** Hundreds of curves are slow to draw, and training changes them only gradually. */
const MILLISECONDS_BETWEEN_REWIRINGS = 500;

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
  const measure = () => ({
    width: viewport.clientWidth,
    height: Math.max(SHORTEST, viewport.offsetHeight - 12),
  });
  let room = measure();

  function build() {
    const { model, view } = store.state;
    const ofWeights = view.startsWith("parameter");
    const key = JSON.stringify([
      model.id,
      model.classes,
      ofWeights,
      room,
      devicePixelRatio,
      overview.state.page,
    ]);
    if (key === builtFor) return;
    if (!builtFor.includes(`"${model.id}"`)) viewport.scrollLeft = 0;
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
    noteWhatIsInView();
    paint();
  }

  /** With a margin, so that scrolling finds the next columns ready. */
  function noteWhatIsInView() {
    const [left, right] = [
      viewport.scrollLeft - MARGIN,
      viewport.scrollLeft + viewport.clientWidth + MARGIN,
    ];
    const inView = columns
      .filter(({ slot }) => slot.x + slot.width > left && slot.x < right)
      .map(({ slot }) => slot.layer.name);
    byId("to-output").hidden =
      viewport.scrollWidth - viewport.scrollLeft < viewport.clientWidth + 40;
    if (inView.join() !== overview.state.inView.join()) overview.set({ inView });
  }

  /** @param {State} state */
  function scrollToSelection({ selection }) {
    const { x, width } =
      columns.find(({ slot }) => slot.layer.name === selection?.layer)?.slot ?? {};
    const { scrollLeft, clientWidth } = viewport;
    if (x === undefined || !width || (x + width > scrollLeft && x < scrollLeft + clientWidth))
      return;
    viewport.scrollLeft = x + (width - clientWidth) / 2;
  }

  /** For anything that times the page: `detail` says when the hand made what is now shown. */
  function announce() {
    const { state } = store;
    const shown = isLarge(state.model) ? currentCrops(state) : state.trace;
    stage.dispatchEvent(new CustomEvent("painted", { detail: shown?.source.at }));
  }

  function connect() {
    const { state } = store;
    wires.connect(wired, state);
    light();
  }

  function light() {
    const { hover, selection } = store.state;
    for (const { slot, element } of columns)
      element.classList.toggle("current", slot.layer.name === selection?.layer);
    const place = hover ?? selection;
    const column = columns.find(({ slot }) => slot.layer.name === place?.layer);
    const cell = column instanceof Column && place ? column.crop.cellOf(place.unit) : undefined;
    const tile =
      column && cell !== undefined ? Math.floor(cell / column.slot.sheet.cellsPerTile) : -1;
    wires.light(
      column instanceof ClassColumn && place ? [column.slot, place.unit[0]] : [column?.slot, tile],
    );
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
    const isShown = (/** @type {Slot} */ { layer }) =>
      !isLarge(state.model) || overview.state.inView.includes(layer.name);
    for (const column of columns) if (isShown(column.slot)) column.paint(state, limit);
  }

  store.watch(["model", "view"], build);
  new ResizeObserver(() => {
    room = measure();
    build();
  }).observe(viewport);
  const rewire = throttled(MILLISECONDS_BETWEEN_REWIRINGS, connect);
  store.watch(["scale", "winners", "selection", "reach", "dead", "view"], paint);
  store.watch(["hover", "selection"], light);
  store.watch(["selection", "view"], scrollToSelection);
  store.watch(["trace"], ({ trace }) => {
    paint();
    if (trace?.exact) rewire();
    if (!isLarge(store.state.model)) announce();
  });
  viewport.addEventListener("scroll", noteWhatIsInView);
  byId("to-output").addEventListener("click", () =>
    viewport.scrollBy(0.8 * viewport.clientWidth, 0),
  );
  overview.watch(["page"], () => {
    store.set({ reach: null });
    build();
  });
  overview.watch(["crops"], () => {
    paint();
    announce();
  });
  theme.watch(["dark"], paint);
}
