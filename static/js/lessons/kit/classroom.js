/** Share a lesson's state, and present its figures and questions one at a time. */

import { mountPresenting } from "../../classroom/presenting.js";
import { mountSharing } from "../../classroom/sharing.js";

const [LARGEST_ZOOM, SMALLEST_ZOOM, ZOOM_STEP] = [1.6, 0.5, 0.04];
/** The presenter's bar, and a margin. */
const RESERVED_HEIGHT = 100;

/**
 * Enlarge a slide as far as it fits. Its rows wrap as it grows, so only trying tells how far.
 * @param {HTMLElement} slide
 */
function fit(slide) {
  for (let zoom = LARGEST_ZOOM; zoom >= SMALLEST_ZOOM; zoom -= ZOOM_STEP) {
    slide.style.setProperty("--zoom", String(zoom));
    const isTooTall = slide.getBoundingClientRect().height > innerHeight - RESERVED_HEIGHT;
    if (!isTooTall && slide.scrollWidth <= slide.clientWidth) return;
  }
}

/** @param {() => string} query The lesson's state, as its address holds it. */
export function mountClassroom(query) {
  const page = `/lessons/${location.pathname.split("/").at(-1)}`;
  mountSharing(() => ({ page: `${page}?${query()}` }));

  /** @type {HTMLElement[]} */
  const parts = Array.from(document.querySelectorAll(".stage, .question, .onward"));
  const isPresenting = () => document.documentElement.classList.contains("presenting");
  /** @param {HTMLElement} shown */
  function show(shown) {
    for (const part of parts) part.classList.toggle("slide", part === shown);
    fit(shown);
  }
  function refit() {
    const slide = parts.find((part) => part.classList.contains("slide"));
    if (slide && isPresenting()) fit(slide);
  }
  const resizes = new ResizeObserver(() => requestAnimationFrame(refit));
  const title = document.querySelector("h2")?.textContent ?? "";
  const announce = mountPresenting(
    () => parts.map((part) => ({ title, show: () => show(part) })),
    page,
  );
  for (const [index, part] of parts.entries()) {
    resizes.observe(part);
    part.addEventListener("wanted", () => {
      announce(index);
      show(part);
    });
  }
}
