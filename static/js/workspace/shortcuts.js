/** Quick ways from one panel to another, for a keyboard and for a screen that shows one at a time. */

import { byId, fill, icon } from "../lib/dom.js";
import { showPlace } from "../lib/format.js";
import { store } from "./state.js";

const isStacked = matchMedia("(width < 1100px)");

/** @param {string} id */
function goTo(id) {
  if (id === "tab-body") store.set({ side: "inspector" });
  byId(id).closest(".panel").scrollIntoView();
  byId(id).focus({ preventScroll: true });
}

export function mountShortcuts() {
  for (const button of document.querySelectorAll("[data-focuses]"))
    button.addEventListener("click", () => goTo(String(button.getAttribute("data-focuses"))));
  byId("to-explanation").addEventListener("click", () => goTo("tab-body"));
  store.watch(["selection"], ({ selection }) =>
    fill(byId("to-explanation"), "Explain ", selection && showPlace(selection), icon("down")),
  );
  // The curves are under the training bar, so bring both into view.
  store.watch(["side"], ({ side }) => {
    if (side === "training" && isStacked.matches) byId("train-bar").scrollIntoView();
  });
  byId("fold-input").addEventListener("click", () => {
    const isUnfolded = byId("input-panel").classList.toggle("unfolded");
    Object.assign(byId("fold-input"), {
      ariaExpanded: isUnfolded,
      textContent: isUnfolded ? "Less" : "More",
    });
  });
}
