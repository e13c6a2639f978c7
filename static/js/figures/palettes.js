/** One colour language: blue to orange for values, green to violet for gradients, zero between. */

import { theme } from "../lib/theme.js";

/** @typedef {keyof typeof STOPS} Palette */

const STOPS = {
  values: {
    light: ["14418f", "3f83c9", "a3c8e8", "eff1f4", "f9c58d", "ea7a25", "9e3208"],
    dark: ["b5e0ff", "4a9be6", "27528a", "1d222c", "8a4716", "ef8a2b", "ffe2ad"],
  },
  gradients: {
    light: ["00503f", "2c9c7d", "a0d9c5", "eff1f4", "cbbbec", "8862d0", "42208a"],
    dark: ["b9f5dc", "35b88f", "1d6253", "1d222c", "4e3c8f", "9a7af0", "e6dbff"],
  },
  ink: { light: ["0d0f14", "0d0f14", "ffffff"], dark: ["07080b", "07080b", "ffffff"] },
};
export const MIDDLE = 127;
/** Below 1, so that small values still show. Legends use the same tables. */
const FAINT_BOOST = 0.78;

/** @type {Map<string, Uint8ClampedArray>} */
const tables = new Map();

/**
 * 255 RGBA colours, from the most negative value to the most positive.
 * @param {Palette} palette
 * @param {boolean} [dark]
 */
export function colourTable(palette, dark = theme.state.dark) {
  const stops = STOPS[palette][dark ? "dark" : "light"];
  const known = tables.get(stops.join());
  if (known) return known;
  /** @type {(stop: number, part: number) => number} */
  const byte = (stop, part) => Number.parseInt(stops[stop].slice(2 * part, 2 * part + 2), 16);
  const table = new Uint8ClampedArray(4 * (2 * MIDDLE + 1)).map((_, i) => {
    const value = Math.floor(i / 4) / MIDDLE - 1;
    const strength = Math.sign(value) * Math.abs(value) ** (palette === "ink" ? 1 : FAINT_BOOST);
    const place = ((1 + strength) / 2) * (stops.length - 1);
    const [low, high, part] = [Math.floor(place), Math.ceil(place), i % 4];
    return part === 3
      ? 255
      : byte(low, part) + (byte(high, part) - byte(low, part)) * (place - low);
  });
  tables.set(stops.join(), table);
  return table;
}

/**
 * A value's row in a colour table. With a limit of zero everything is the middle colour.
 * @param {number} value
 * @param {number} limit
 */
export const shade = (value, limit) =>
  MIDDLE + (limit && Math.round(MIDDLE * Math.max(-1, Math.min(1, value / limit))));

/**
 * CSS colours for a cell that shows its number.
 * @param {Palette} palette
 * @param {number} value
 * @param {number} limit
 */
export function cellColours(palette, value, limit) {
  const start = 4 * shade(value, limit);
  const [red, green, blue] = colourTable(palette).subarray(start, start + 3);
  const luminance =
    0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2;
  return {
    backgroundColor: `rgb(${red} ${green} ${blue})`,
    color: luminance > 0.179 ? "#000" : "#fff",
  };
}
