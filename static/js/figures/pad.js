/** A drawing surface for mouse, touch and pen. Positions and widths are fractions of its side. */

import { contextOf, h } from "../lib/dom.js";

/** @typedef {{points: [number, number][], width: number, colour: string, erases: boolean}} Stroke */
/** @typedef {HTMLCanvasElement | HTMLImageElement} Base A picture under the strokes. */

/** In pixels. Any more than the screen shows would only be copied and scaled down in every frame. */
export const SHOWN_SIDE = devicePixelRatio > 1 || innerWidth >= 1700 ? 560 : 280;
/** Four times the digits' input: enough detail, and quick to encode, send and prepare. */
const SENT_SIDE = 112;
const PEN_ERASER_BUTTON = 32;
/** A `pointermove` waits for the next frame. Asking before then lets that frame show the answer. */
const MOVE = "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove";

export class Pad {
  tool = { width: 0.065, colour: "#ffffff", erases: false };
  /** @type {Base | null} */
  base = null;
  /** @type {Stroke[]} */
  strokes = [];
  #pointer = -1;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{start: (erases: boolean) => void, change: (at: number) => void, end: () => void}} on
   */
  constructor(canvas, on) {
    Object.assign(canvas, { width: SHOWN_SIDE, height: SHOWN_SIDE });
    const small = h("canvas", { width: SENT_SIDE, height: SENT_SIDE });
    this.pens = [canvas, small].map((each) => contextOf(each, { willReadFrequently: true }));

    canvas.addEventListener("pointerdown", (event) => {
      if (this.#pointer >= 0 || (event.pointerType === "mouse" && event.button !== 0)) return;
      this.#pointer = event.pointerId;
      canvas.setPointerCapture(event.pointerId);
      const erases = this.tool.erases || event.buttons === PEN_ERASER_BUTTON;
      on.start(erases);
      const width = erases ? Math.max(0.1, 1.5 * this.tool.width) : this.tool.width;
      this.strokes = [...this.strokes, { ...this.tool, width, erases, points: [] }];
      this.#extend([event]);
      on.change(event.timeStamp);
    });
    canvas.addEventListener(/** @type {"pointermove"} */ (MOVE), (event) => {
      if (event.pointerId !== this.#pointer) return;
      const between = event.getCoalescedEvents?.() ?? [];
      this.#extend(between.length ? between : [event]);
      on.change(event.timeStamp);
    });
    canvas.addEventListener("lostpointercapture", (event) => {
      if (event.pointerId !== this.#pointer) return;
      this.#pointer = -1;
      on.end();
    });
  }

  /**
   * @param {Base | null} base
   * @param {Stroke[]} [strokes]
   */
  show(base, strokes = []) {
    Object.assign(this, { base, strokes });
    for (const pen of this.pens) {
      pen.reset();
      pen.scale(pen.canvas.width, pen.canvas.width);
      pen.imageSmoothingEnabled = !base || base.width > pen.canvas.width / 6;
      if (base) pen.drawImage(base, ...this.baseBox());
      for (const stroke of strokes) draw(pen, stroke, 0);
    }
  }

  /**
   * Where the base lies: as large as fits, in the middle.
   * @returns {[x: number, y: number, width: number, height: number]}
   */
  baseBox() {
    const { width, height } = this.base ?? { width: 1, height: 1 };
    const [across, down] = [width, height].map((side) => side / Math.max(width, height));
    return [(1 - across) / 2, (1 - down) / 2, across, down];
  }

  /**
   * @param {object} [options]
   * @param {boolean} [options.opaque] Put the black that shows on the screen behind the ink.
   * @param {number} [options.cells] The side of the input that it is for.
   */
  toImage({ opaque = false, cells = 0 } = {}) {
    const isSmall = cells <= SENT_SIDE;
    const { canvas } = this.pens[isSmall ? 1 : 0];
    if (!opaque) return canvas.toDataURL();
    const backed = contextOf(h("canvas", { width: canvas.width, height: canvas.height }));
    backed.fillRect(0, 0, canvas.width, canvas.height);
    backed.drawImage(canvas, 0, 0);
    return backed.canvas.toDataURL(isSmall ? "image/png" : "image/jpeg");
  }

  /** @param {PointerEvent[]} events */
  #extend(events) {
    const stroke = /** @type {Stroke} */ (this.strokes.at(-1));
    const from = Math.max(0, stroke.points.length - 1);
    const { left, top, width, height } = this.pens[0].canvas.getBoundingClientRect();
    for (const { clientX, clientY } of events) {
      stroke.points.push([(clientX - left) / width, (clientY - top) / height]);
    }
    for (const pen of this.pens) draw(pen, stroke, from);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Stroke} stroke
 * @param {number} from The first point to draw.
 */
function draw(pen, { points, width, colour, erases }, from) {
  Object.assign(pen, {
    lineWidth: width,
    strokeStyle: colour,
    lineCap: "round",
    lineJoin: "round",
  });
  pen.globalCompositeOperation = erases ? "destination-out" : "source-over";
  pen.beginPath();
  // Starting a hair aside makes a single tap a dot.
  pen.moveTo(points[from][0] - 1e-4, points[from][1]);
  for (const point of points.slice(from)) pen.lineTo(...point);
  pen.stroke();
}
