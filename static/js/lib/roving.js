/** A group of buttons that is one stop for the Tab key. The arrows move within it. */

/**
 * @template {HTMLElement} Group
 * @param {Group} group
 * @param {number} [columns] How far up and down move.
 */
export function roving(group, columns = 1) {
  const buttons = () => Array.from(group.querySelectorAll("button"));
  /** @param {EventTarget | null | undefined} stop */
  function restOn(stop) {
    for (const button of buttons()) button.tabIndex = button === stop ? 0 : -1;
  }
  restOn(buttons()[0]);
  group.addEventListener("focusin", ({ target }) => restOn(target));
  group.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    const all = buttons();
    const next = by && !event.altKey && all[all.indexOf(/** @type {any} */ (event.target)) + by];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  return group;
}
