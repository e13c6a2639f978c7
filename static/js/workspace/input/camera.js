/** Show the network what the camera sees, one frame at a time, as fast as it answers. */

import { byId, h } from "../../lib/dom.js";
import { sleep } from "../../lib/tasks.js";
import { store } from "../state.js";
import { closeDevice, openDevice } from "./devices.js";
import { scaledDown } from "./upload.js";

const LONGEST_SIDE = 400;
const MILLISECONDS_BETWEEN_LOOKS = 60;

/** @param {MediaStream} stream */
async function film(stream) {
  const video = Object.assign(h("video", { playsinline: true }), {
    srcObject: stream,
    muted: true,
  });
  await video.play();
  const { id } = store.state.model;
  let { source } = store.state;
  // Choosing any other input, or another model, switches the camera off too.
  while (stream.active && source === store.state.source && id === store.state.model.id) {
    if (store.state.trace?.source === source) {
      const frame = scaledDown(video, video.videoWidth, video.videoHeight, LONGEST_SIDE);
      source = { image: frame.toDataURL("image/jpeg", 0.85) };
      store.set({ source, moving: true });
    }
    await sleep(MILLISECONDS_BETWEEN_LOOKS);
  }
}

export function mountCamera() {
  const toggle = byId("camera");
  /** @type {MediaStream | null} */
  let stream = null;
  toggle.addEventListener("click", async () => {
    if (stream) return closeDevice(stream);
    toggle.disabled = true;
    stream = await openDevice("camera");
    toggle.disabled = false;
    if (!stream) return;
    toggle.ariaPressed = "true";
    await film(stream).catch(reportError);
    closeDevice(stream);
    [stream, toggle.ariaPressed] = [null, "false"];
    store.set({ moving: false });
  });
}
