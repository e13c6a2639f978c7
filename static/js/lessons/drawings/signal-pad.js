/** A signal in the lesson's state, drawn as bars that a pointer or the arrow keys reshape. */

import { fill, svg } from "../../lib/dom.js";
import { show } from "../../lib/format.js";
import { largestMagnitude } from "../../lib/tensor.js";
import { within } from "../kit/arrays.js";
import { store } from "../kit/state.js";
import { bar } from "./bars.js";

const [WIDTH, HEIGHT] = [384, 190];
const STEP = 0.1;

/** @param {string} key */
export function signalPad(key) {
  const viewBox = `0 ${-HEIGHT / 2} ${WIDTH} ${HEIGHT}`;
  const attributes = { role: "application", tabindex: 0, "data-testid": "signal-pad" };
  const pad = svg("svg", { class: "drawing signal-pad", viewBox, width: WIDTH, ...attributes });
  let cursor = 0;
  /** @type {() => number[]} */
  const signal = () => store.state[key];
  const limit = () => Math.max(2, largestMagnitude(signal()));

  function draw() {
    const pitch = WIDTH / signal().length;
    cursor = within(cursor, signal().length);
    pad.ariaLabel = `The signal. Sample ${cursor} is ${show(signal()[cursor])}. Arrow keys change it.`;
    fill(
      pad,
      svg("rect", {
        class: "window",
        x: cursor * pitch,
        y: -HEIGHT / 2,
        width: pitch,
        height: HEIGHT,
      }),
      svg("path", { class: "axis", d: `M0 0H${WIDTH}` }),
      signal().map((value, i) =>
        bar((i + 0.5) * pitch, 0.7 * pitch, (value * HEIGHT) / 2 / limit()),
      ),
      svg("text", { class: "label start", x: 6, y: 15 - HEIGHT / 2 }, `±${show(limit(), 2)}`),
    );
  }

  /**
   * Set the samples from the cursor to `end` along a straight line, so a fast stroke skips none.
   * @param {number} end
   * @param {number} value
   */
  function strokeTo(end, value) {
    const [start, from, most] = [cursor, signal()[cursor], limit()];
    cursor = end;
    const drawn = signal().map((old, i) => {
      if (i < Math.min(start, end) || i > Math.max(start, end)) return old;
      const height = i === end ? value : from + ((value - from) * (i - start)) / (end - start);
      return Number(Math.max(-most, Math.min(most, height)).toFixed(1)) + 0;
    });
    store.set({ [key]: drawn });
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = pad.getBoundingClientRect();
    const sample = within(((event.clientX - left) / width) * signal().length, signal().length);
    if (event.type === "pointerdown") cursor = sample;
    strokeTo(sample, (1 - (2 * (event.clientY - top)) / height) * limit());
  }

  pad.addEventListener("pointerdown", (event) => {
    pad.setPointerCapture(event.pointerId);
    follow(event);
  });
  pad.addEventListener("pointermove", follow);
  pad.addEventListener("keydown", (event) => {
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const upwards = { ArrowDown: -STEP, ArrowUp: STEP }[event.key];
    if (event.altKey || !(sideways || upwards)) return;
    event.preventDefault();
    cursor += sideways ?? 0;
    if (upwards) strokeTo(cursor, signal()[cursor] + upwards);
    else draw();
  });
  store.watch([key], draw);
  return pad;
}
