/** For a model that listens: record or upload a word, and see its waveform and spectrogram. */

import { figure, mapsFigure } from "../../figures/figure.js";
import { byId, fill, svg } from "../../lib/dom.js";
import { show, showPlace } from "../../lib/format.js";
import { largestMagnitude, range, unravel } from "../../lib/tensor.js";
import { theme } from "../../lib/theme.js";
import { INPUT } from "../layers.js";
import { report } from "../notices.js";
import { select, store } from "../state.js";
import { asWav, play, record } from "./audio.js";
import { openDevice } from "./devices.js";
import { dataUrlOf, useSource } from "./upload.js";

/** @import { Tensor } from "../../lib/types.js" */

const RECORDING_MILLISECONDS = 2000;
const WAVE_HEIGHT = 52;

/** @param {Blob} file */
export const useSound = async (file) => useSource({ audio: await dataUrlOf(await asWav(file)) });

/**
 * A stroke for each column of pixels, as tall as the loudest sample in it.
 * @param {Tensor} wave
 * @param {number} width
 */
function waveform({ data }, width) {
  const strokes = range(width).map((x) => {
    const [start, end] = [x, x + 1].map((edge) => Math.floor((edge * data.length) / width));
    const height = Math.max(1, WAVE_HEIGHT * largestMagnitude(data, start, end));
    return `M${x + 0.5} ${(WAVE_HEIGHT - height) / 2}v${height}`;
  });
  const attributes = { class: "waveform", width, height: WAVE_HEIGHT, role: "img" };
  return figure(
    "the loudest second, scaled to ±1",
    svg("svg", { ...attributes, "aria-label": "Waveform" }, svg("path", { d: strokes.join("") })),
  );
}

/**
 * The input as one picture, with its first channel, the lowest pitch, at the bottom.
 * @param {Tensor} input
 * @param {Tensor | undefined} field
 * @param {number} width
 */
function spectrogram({ shape, data }, field, width) {
  const [bands, moments] = shape;
  /** @param {number} cell */
  const flipped = (cell) => (bands - 1 - Math.floor(cell / moments)) * moments + (cell % moments);
  /** @param {ArrayLike<number>} values */
  const upright = (values) => range(values.length).map((cell) => values[flipped(cell)]);
  /** @param {number} cell */
  const placeOf = (cell) => ({ layer: INPUT, unit: unravel(flipped(cell), shape) });
  return mapsFigure(
    "spectrogram: pitch ↑, time →",
    { shape: [1, ...shape], data: upright(data) },
    {
      box: { width, height: 110 },
      field: field && upright(field.data),
      describe: (cell) => `${showPlace(placeOf(cell))} = ${show(data[flipped(cell)], 4)}`,
      pick: (cell) => select(placeOf(cell)),
    },
  );
}

const currentWave = () => store.state.trace?.wave;

function showSound() {
  const { model, trace, reach } = store.state;
  if (model.preparation.kind !== "sound" || !trace) return;
  const [figures, wave] = [byId("sound-figures"), currentWave()];
  const width = Math.min(320, figures.parentElement.clientWidth);
  fill(
    figures,
    wave && waveform(wave, width),
    spectrogram(trace.activations[INPUT], reach?.layers[INPUT], width),
  );
  byId("listen").disabled = !wave;
}

async function recordWord() {
  const button = byId("record");
  button.disabled = true;
  try {
    const stream = await openDevice("microphone");
    if (!stream) return;
    Object.assign(button, { textContent: "Speak now…", className: "recording" });
    await useSound(await record(stream, RECORDING_MILLISECONDS));
  } finally {
    Object.assign(button, { textContent: "Record", className: "primary", disabled: false });
  }
}

export function mountSound() {
  byId("record").addEventListener("click", () => recordWord().catch(report));
  byId("listen").addEventListener("click", () => play(currentWave()?.data ?? []));
  store.watch(["trace", "reach"], showSound);
  theme.watch(["dark"], showSound);
}
