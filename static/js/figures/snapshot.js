/** Redraw part of the page as a PNG for a slide: its boxes, canvases, lines and text. */

import { contextOf, h } from "../lib/dom.js";
import { themeColour } from "../lib/theme.js";

const MARGIN = 24;
const TITLE_HEIGHT = 34;
const LONGEST_SIDE = 8000;
const CONTROLS = ".controls, select, input, progress, [hidden], .icon";

/**
 * @param {HTMLElement} root
 * @param {string} title
 * @returns {Promise<Blob>}
 */
export function snapshot(root, title) {
  const box = root.getBoundingClientRect();
  const [width, height] = [box.width + 2 * MARGIN, box.height + 2 * MARGIN + TITLE_HEIGHT];
  const zoom = Math.min(3, LONGEST_SIDE / Math.max(width, height));
  const canvas = h("canvas", { width: Math.ceil(width * zoom), height: Math.ceil(height * zoom) });
  const pen = contextOf(canvas);
  pen.fillStyle = themeColour("surface");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(zoom, zoom);
  pen.imageSmoothingEnabled = false;
  pen.font = `600 15px ${getComputedStyle(root).fontFamily}`;
  pen.fillStyle = themeColour("text");
  pen.fillText(title, MARGIN, MARGIN + 12, box.width);
  pen.translate(MARGIN - box.left, MARGIN + TITLE_HEIGHT - box.top);
  drawElement(pen, root);
  return new Promise((resolve) => canvas.toBlob((file) => resolve(/** @type {Blob} */ (file))));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Element} element
 */
function drawElement(pen, element) {
  if (element.matches(CONTROLS)) return;
  const style = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  pen.save();
  pen.globalAlpha *= Number(style.opacity);
  pen.beginPath();
  pen.roundRect(x, y, width, height, Number.parseFloat(style.borderRadius) || 0);
  pen.fillStyle = style.backgroundColor;
  pen.fill();
  if (element.matches(".chosen")) {
    Object.assign(pen, { strokeStyle: themeColour("accent"), lineWidth: 2 });
    pen.stroke();
  }
  if (style.overflow === "hidden") pen.clip();
  if (element instanceof HTMLCanvasElement) pen.drawImage(element, x, y, width, height);
  if (element instanceof SVGPathElement) drawPath(pen, element, style);
  for (const child of element.childNodes) {
    if (child instanceof Element) drawElement(pen, child);
    else if (child instanceof Text) drawText(pen, child, style);
  }
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {SVGPathElement} element
 * @param {CSSStyleDeclaration} style
 */
function drawPath(pen, element, style) {
  const { a, b, c, d, e, f } = /** @type {DOMMatrix} */ (element.getScreenCTM());
  const path = new Path2D(element.getAttribute("d") ?? "");
  pen.transform(a, b, c, d, e, f);
  Object.assign(pen, { fillStyle: style.fill, strokeStyle: style.stroke });
  pen.lineWidth = Number.parseFloat(style.strokeWidth);
  if (style.fill !== "none") pen.fill(path);
  if (style.stroke !== "none") pen.stroke(path);
}

/**
 * Word by word, wherever the browser's own line breaking put each one.
 * @param {CanvasRenderingContext2D} pen
 * @param {Text} text
 * @param {CSSStyleDeclaration} style
 */
function drawText(pen, text, style) {
  pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  pen.fillStyle = text.parentElement instanceof SVGElement ? style.fill : style.color;
  pen.textBaseline = "middle";
  const range = new Range();
  for (const word of text.data.matchAll(/\S+/g)) {
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    const [box] = range.getClientRects();
    if (box) pen.fillText(word[0], box.x, box.y + box.height / 2 + 0.5, box.width + 1);
  }
}
