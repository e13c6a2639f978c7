/** What the browser remembers. In a frame that may store nothing, it lasts as long as the page. */

/** @returns {Record<string, string | undefined>} */
function open() {
  try {
    return localStorage;
  } catch {
    return {};
  }
}

export const remembered = open();
