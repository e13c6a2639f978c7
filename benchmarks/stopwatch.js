/** Runs before the page does, and notes when the diagram is repainted. */

const stopwatch = { paints: [], strokes: [] };
window.stopwatch = stopwatch;

addEventListener(
  "painted",
  ({ detail: movedAt }) => {
    const now = performance.now();
    if (document.getElementById("stage").ariaBusy === "true") return;
    stopwatch.paints.push(now);
    if (movedAt) stopwatch.strokes.push(now - movedAt);
  },
  true,
);

/** Milliseconds from an event at a point of an element until `watched` changes, or else the field. */
stopwatch.time = async (selector, type, across, down, watched) => {
  const element = document.querySelector(selector);
  const { x, y, width, height } = element.getBoundingClientRect();
  const { store } = await import("/static/js/workspace/state.js");
  const [before, done] = [store.state.reach, new AbortController()];
  const happened = new Promise((resolve) => {
    if (watched)
      new MutationObserver(resolve).observe(document.querySelector(watched), {
        childList: true,
        subtree: true,
      });
    else store.watch(["reach"], ({ reach }) => reach !== before && resolve(), done.signal);
  });
  const started = performance.now();
  element.dispatchEvent(
    new PointerEvent(type, { clientX: x + across * width, clientY: y + down * height }),
  );
  await happened;
  done.abort();
  return performance.now() - started;
};
