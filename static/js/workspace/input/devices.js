/** Ask for the camera or the microphone, and explain a refusal. */

import { notify } from "../notices.js";

/**
 * @param {"camera" | "microphone"} device
 * @returns {Promise<MediaStream | null>}
 */
export async function openDevice(device) {
  const instead = "You can upload a file instead.";
  if (!navigator.mediaDevices) {
    notify(`Browsers offer the ${device} only at https:// and localhost addresses. ${instead}`);
    return null;
  }
  const wanted = device === "camera" ? { video: { facingMode: "environment" } } : { audio: true };
  return navigator.mediaDevices.getUserMedia(wanted).catch((error) => {
    const cause =
      error.name === "NotAllowedError" ? "was not allowed" : "could not be found or started";
    notify(`The ${device} ${cause}. ${instead}`);
    return null;
  });
}

/** @param {MediaStream} stream */
export function closeDevice(stream) {
  for (const track of stream.getTracks()) track.stop();
}
