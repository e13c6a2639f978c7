/** Present: full screen and large type, stepped by the keyboard or a clicker. */

import { byId, fill, h } from "../lib/dom.js";
import { showInvitation } from "./sharing.js";

/** @typedef {{title: string, text?: string, show: () => void}} Slide */

/** @type {Record<string, number>} Clickers send the page keys, or the arrows. */
const MOVES = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };

/**
 * @param {() => Slide[]} slidesNow
 * @param {string} [page] Where the QR code leads, if not to the workspace.
 * @returns {(index: number) => void} Tells it that the page has gone to a slide by itself.
 */
export function mountPresenting(slidesNow, page) {
  const root = document.documentElement;
  let place = 0;

  /** @param {number} index */
  function announce(index) {
    const slides = slidesNow();
    place = Math.max(0, Math.min(slides.length - 1, index));
    const { title, text } = slides[place];
    fill(byId("slide-caption"), h("b", {}, title), " ", text);
    byId("slide-number").textContent = `${place + 1} / ${slides.length}`;
  }

  /** @param {number} by */
  function move(by) {
    announce(place + by);
    slidesNow()[place].show();
  }

  /** @param {boolean} on */
  function present(on) {
    root.classList.toggle("presenting", on);
    byId("presenter").hidden = !on;
    byId(on ? "next-slide" : "present-button").focus();
    // A frame or an iPhone may refuse full screen; the large layout works without it.
    if (on) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    place = 0;
    if (on) move(0);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, target } = event;
    const usesKeys =
      target instanceof Element &&
      target.matches("input, textarea, select, canvas, [contenteditable]");
    const isOurs = root.classList.contains("presenting") && (!usesKeys || key.startsWith("Page"));
    if (!isOurs || event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "q") byId("share").open ? byId("share").close() : showInvitation(page);
    else if (document.querySelector("dialog[open]")) return;
    else if (key === "Escape") present(false);
    else if (MOVES[key]) move(MOVES[key]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("keydown", onKey, true);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
  byId("present-button").addEventListener("click", () => present(true));
  byId("leave-presenting").addEventListener("click", () => present(false));
  byId("previous-slide").addEventListener("click", () => move(-1));
  byId("next-slide").addEventListener("click", () => move(1));
  byId("invite").addEventListener("click", () => showInvitation(page));
  // A course page that embeds this one has navigation of its own.
  root.classList.toggle("embedded", window.parent !== window);
  return announce;
}
