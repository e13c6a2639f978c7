/** The key that owns this browser's models and data sets. */

const ITEM = "convscope-key";

export const ownerKey = () => localStorage.getItem(ITEM);

/** @param {string} key */
export const keepKey = (key) => localStorage.setItem(ITEM, key);
