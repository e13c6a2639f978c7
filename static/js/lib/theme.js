/** Light or dark: the system's choice, until the visitor makes one. */

import { byId } from "./dom.js";
import { remembered } from "./storage.js";
import { Store } from "./store.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () =>
  remembered.convscopeTheme ? remembered.convscopeTheme === "dark" : systemIsDark.matches;

export const theme = new Store({ dark: isDark() });

/** @type {Map<string, string>} */
const colours = new Map();

theme.watch(["dark"], ({ dark }) => {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  colours.clear();
});
systemIsDark.addEventListener("change", () => theme.set({ dark: isDark() }));
byId("theme").addEventListener("click", () => {
  remembered.convscopeTheme = theme.state.dark ? "light" : "dark";
  theme.set({ dark: isDark() });
});

/**
 * A colour from base.css, for canvases.
 * @param {string} name
 */
export function themeColour(name) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return /** @type {string} */ (colours.get(name));
}
