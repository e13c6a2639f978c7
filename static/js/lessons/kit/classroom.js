/** Share a lesson's state, and present its figures and questions one at a time. */

import { mountPresenting } from "../../classroom/presenting.js";
import { mountSharing } from "../../classroom/sharing.js";

const LARGEST_ZOOM = 1.6;
/** The presenter's bar, and a margin. */
const RESERVED_HEIGHT = 110;
const NARROWEST_SLIDE = 1200;

/** @param {() => string} query The lesson's state, as its address holds it. */
export function mountClassroom(query) {
  const lesson = location.pathname.split("/").at(-1);
  mountSharing(() => ({ page: `/lessons/${lesson}?${query()}` }));

  /** @type {HTMLElement[]} */
  const parts = Array.from(document.querySelectorAll(".stage, .question"));
  /** @param {HTMLElement} shown */
  function show(shown) {
    for (const part of parts) part.classList.toggle("slide", part === shown);
    shown.style.setProperty("--zoom", "1");
    const across = shown.matches(".stage") ? innerWidth / NARROWEST_SLIDE : LARGEST_ZOOM;
    const zoom = Math.min(
      LARGEST_ZOOM,
      across,
      (innerHeight - RESERVED_HEIGHT) / shown.offsetHeight,
    );
    shown.style.setProperty("--zoom", String(zoom));
  }
  const title = document.querySelector("h2")?.textContent ?? "";
  mountPresenting(() => parts.map((part) => ({ title, show: () => show(part) })));
}
