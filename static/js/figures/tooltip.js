/** The one tooltip, which follows the pointer. */

import { h } from "../lib/dom.js";

const tooltip = h("div", {
  class: "tooltip number",
  hidden: true,
  "aria-hidden": true,
  id: "tooltip",
});
document.body.append(tooltip);
// Whatever it described may be replaced without the pointer ever leaving it.
for (const type of ["pointerdown", "pointerover", "scroll"])
  addEventListener(type, hideTooltip, true);

/**
 * @param {MouseEvent} event
 * @param {string} text
 */
export function showTooltip({ clientX, clientY }, text) {
  tooltip.textContent = text;
  tooltip.hidden = false;
  const side = clientX > innerWidth - 240 ? `calc(${clientX - 10}px - 100%)` : `${clientX + 14}px`;
  tooltip.style.translate = `${side} ${Math.min(clientY + 18, innerHeight - 50)}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}
