/** Tie the pad to the workspace's input: drawing, erasing, clearing and undo. */

import { pictureOf } from "../../figures/figure.js";
import { Pad } from "../../figures/pad.js";
import { ask } from "../../lib/api.js";
import { byId, h } from "../../lib/dom.js";
import { throttled } from "../../lib/tasks.js";
import { takesPictures } from "../layers.js";
import { report } from "../notices.js";
import { store } from "../state.js";

/** @import { Source } from "../state.js" */
/** @import { Base, Stroke } from "../../figures/pad.js" */

const UNDO_DEPTH = 100;
/** A mouse may report a thousand moves a second, and a screen shows sixty. */
const MILLISECONDS_BETWEEN_FRAMES = 13;

/**
 * @param {Source} source
 * @returns {Promise<Base | null>}
 */
async function baseFor({ sample, image, input }) {
  const { model } = store.state;
  if (!takesPictures(model)) return null;
  if (input) return pictureOf({ shape: model.input_shape, data: input.flat(2) }, { asInk: true });
  if (sample) {
    const path = `/datasets/${[sample.dataset, sample.split, sample.index].map(encodeURIComponent).join("/")}`;
    return pictureOf((await ask({ path })).input, { asInk: true });
  }
  if (!image) return null;
  const picture = h("img", { src: image });
  // The server reads some formats that browsers cannot show.
  return picture.decode().then(
    () => picture,
    () => null,
  );
}

export function mountPad() {
  /** @type {{source: Source, base: Base | null, strokes: Stroke[]}[]} */
  const past = [];
  /** @type {Source | null} */
  let shown = null;
  let modelId = "";
  /** @type {number | undefined} When the hand last moved, until that has been published. */
  let movedAt;

  /** @param {Source} source */
  function publish(source) {
    shown = source;
    store.set({ source });
  }

  function publishDrawing() {
    const { preparation, input_shape } = store.state.model;
    const opaque = preparation.kind !== "drawing";
    const cells = Math.max(...input_shape.slice(1));
    publish({ image: pad.toImage({ opaque, cells }), drawn: true, at: movedAt });
    movedAt = undefined;
  }

  const publishMoves = () => movedAt !== undefined && publishDrawing();
  const publishMovesSoon = throttled(MILLISECONDS_BETWEEN_FRAMES, publishMoves);

  function remember() {
    if (shown) past.push({ source: shown, base: pad.base, strokes: pad.strokes });
    if (past.length > UNDO_DEPTH) past.shift();
    byId("undo").disabled = past.length === 0;
  }

  function undo() {
    const last = store.state.moving ? null : past.pop();
    if (!last) return;
    pad.show(last.base, last.strokes);
    publish(last.source);
    byId("undo").disabled = past.length === 0;
  }

  const pad = new Pad(byId("pad"), {
    start(erases) {
      remember();
      const { source, model } = store.state;
      if (!source.drawn && !erases && model.preparation.kind === "drawing") pad.show(null);
      store.set({ moving: true });
    },
    change(at) {
      movedAt = at;
      publishMovesSoon();
    },
    end() {
      publishMoves();
      store.set({ moving: false });
    },
  });
  pad.show(null);

  store.watch(["source"], async ({ source, model, moving }) => {
    if (source === shown) return;
    // Undo stays within one model, and skips a camera's frames.
    if (modelId !== model.id) [past.length, shown, modelId] = [0, null, model.id];
    if (!moving) remember();
    shown = source;
    const base = await baseFor(source).catch(report);
    if (source !== shown) return;
    pad.show(base ?? null);
    byId("pad").dispatchEvent(new Event("rebased"));
  });

  byId("undo").addEventListener("click", undo);
  byId("clear").addEventListener("click", () => {
    remember();
    pad.show(null);
    publishDrawing();
  });
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, textarea");
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing) undo();
  });
  mountTools(pad);
  return pad;
}

/** @param {Pad} pad */
function mountTools(pad) {
  for (const id of ["pen", "eraser"]) {
    byId(id).addEventListener("click", () => {
      pad.tool.erases = id === "eraser";
      byId("pen").ariaPressed = !pad.tool.erases;
      byId("eraser").ariaPressed = pad.tool.erases;
    });
  }
  const [width, colour] = [byId("pen-width"), byId("pen-colour")];
  const readTool = () => {
    pad.tool.width = width.valueAsNumber;
    pad.tool.colour = colour.hidden ? "#ffffff" : colour.value;
  };
  for (const control of [width, colour]) control.addEventListener("input", readTool);
  store.watch(["model"], ({ model }) => {
    colour.hidden = model.input_shape[0] !== 3;
    readTool();
  });
}
