/** Record, convert and play sound. The browser decodes it; the server does everything else. */

import { sleep } from "../../lib/tasks.js";
import { closeDevice } from "./devices.js";

const RATE = 16_000;
const LONGEST_SECONDS = 30;

/** @param {Blob} file */
const decode = async (file) =>
  new OfflineAudioContext(1, 1, RATE).decodeAudioData(await file.arrayBuffer());

/**
 * Browsers record in formats that the server cannot read, and a WAV of one channel is simple.
 * A file that the browser cannot read goes as it is, for the server to try.
 * @param {Blob} file
 */
export async function asWav(file) {
  const sound = await decode(file).catch(() => null);
  if (!sound) return file;
  const samples = new Int16Array(Math.min(sound.length, LONGEST_SECONDS * RATE));
  for (let channel = 0; channel < sound.numberOfChannels; channel++) {
    const wave = sound.getChannelData(channel);
    for (let i = 0; i < samples.length; i++)
      samples[i] += (32_767 * Math.max(-1, Math.min(1, wave[i]))) / sound.numberOfChannels;
  }
  const size = samples.byteLength;
  const format = [Uint16Array.of(1, 1), Uint32Array.of(RATE, 2 * RATE), Uint16Array.of(2, 16)];
  const header = ["RIFF", Uint32Array.of(36 + size), "WAVEfmt ", Uint32Array.of(16), ...format];
  return new Blob([...header, "data", Uint32Array.of(size), samples], { type: "audio/wav" });
}

/**
 * @param {MediaStream} stream
 * @param {number} milliseconds
 * @returns {Promise<Blob>}
 */
export async function record(stream, milliseconds) {
  const recorder = new MediaRecorder(stream);
  const recorded = new Promise((resolve) => {
    recorder.ondataavailable = (event) => resolve(event.data);
  });
  recorder.start();
  await sleep(milliseconds);
  recorder.stop();
  return recorded.finally(() => closeDevice(stream));
}

/** @param {ArrayLike<number>} second One second of samples. */
export function play(second) {
  const speaker = new AudioContext();
  const buffer = speaker.createBuffer(1, second.length, second.length);
  buffer.copyToChannel(
    Float32Array.from(second, (sample) => 0.6 * sample),
    0,
  );
  const player = new AudioBufferSourceNode(speaker, { buffer });
  player.connect(speaker.destination);
  player.onended = () => speaker.close();
  player.start();
}
