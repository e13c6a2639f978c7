/** Read an array as a spreadsheet, NumPy, PyTorch, MATLAB or LaTeX prints it, and write one back. */

import { counted, showShape } from "../../lib/format.js";
import { isRegular, shapeOf } from "./arrays.js";

/** Text that cannot be read. The message names the place and the cause. */
export class Unreadable extends Error {}

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const MOST_AXES = 4;
const MOST_CHARACTERS = 200_000;
/** What programs print around an array's numbers, in the order in which it is peeled off. */
const WRAPPING = [
  /^```\w*$/gm, // a Markdown code block
  /^\s*(>>>?\s*)?[a-z_]\w*\s*=/i, // A =
  /^\s*\d+[×x]\d+ [^\n]*(matrix|array|vector)[^\n]*/i, // 2×2 int32 matrix
  /\\(begin|end)\{\w*matrix\}|"/g,
  /^\s*[a-z_][\w.]*\(\s*(?=\[)/i, // np.array(
  /(?<=\])\s*(,\s*\w+=[^\]]*)?\)\s*$/, // , dtype=float32)
  /(?<=\])\s*;\s*$/,
];
const MATLAB_SLICE = /^[ \t]*\w+\(:,:,\d+\)\s*=/m;
const MATLAB_SCALE = /^\s*(1\.0e[+-]\d+)\s*\*/;

/**
 * One number, or a fraction such as 1/9.
 * @param {string} text
 * @param {string} [place]
 */
export function readNumber(text, place = "") {
  const parts = plain(text).trim().split("/");
  const where = place && `${place}: `;
  if (!text.trim()) throw new Unreadable(`${where}a number is missing.`);
  if (parts.length > 2 || !parts.every((part) => NUMBER.test(part))) {
    const hint = /^-?\d+,\d+$/.test(parts[0]) ? " Write decimals with a point." : "";
    throw new Unreadable(`${where}“${text.trim().slice(0, 30)}” is not a number.${hint}`);
  }
  const value = Number(parts[0]) / Number(parts[1] ?? 1);
  if (!Number.isFinite(value)) throw new Unreadable(`${where}${text.trim()} is not finite.`);
  return value;
}

/**
 * @param {string} text
 * @param {number} [rank] How many axes are wanted. By default, as many as the text has.
 * @returns {any[]}
 */
export function readArray(text, rank) {
  if (text.length > MOST_CHARACTERS)
    throw new Unreadable("this is far more than a figure holds. Paste a smaller array.");
  const peeled = WRAPPING.reduce((rest, each) => rest.replace(each, ""), plain(text));
  const [head, ...slices] = peeled.split(MATLAB_SLICE);
  const body = head.replace(/^\s*\n/, "").trimEnd();
  if (/\.\.\.|…/.test(body))
    throw new Unreadable("the “...” stands for numbers that were left out. Print the whole array.");
  if (/Columns? \d/.test(peeled))
    throw new Unreadable("MATLAB has split the columns into groups. Paste mat2str(A) instead.");
  const read = /[[\]]/.test(body) ? readBrackets : readBlocks;
  const lists = slices.length ? slices.map(readLines) : read(body, rank);
  if (shapeOf(lists).includes(0)) throw new Unreadable("there are no numbers here.");
  requireRegular(lists);
  return rank ? withRank(lists, rank) : lists;
}

/**
 * Rows on lines, and brackets only where there are more than two axes.
 * @param {any[]} lists
 * @returns {string}
 */
export function writeArray(lists) {
  const rank = shapeOf(lists).length;
  if (rank > 2) return JSON.stringify(lists).replaceAll("],[", "],\n[").replaceAll(",", ", ");
  return (rank === 1 ? [lists] : lists).map((row) => row.join("  ")).join("\n");
}

/** @param {string} text */
const plain = (text) =>
  text
    .replace(/[−–]/g, "-")
    .replace(/\r\n?|\\\\\s*/g, "\n")
    .replace(/[^\S\n\t]|&/g, " ");

/**
 * @param {string} body
 * @param {number} [rank]
 */
function readBrackets(body, rank) {
  if (/[,[]\s*,/.test(body)) throw new Unreadable("a number is missing before a comma.");
  if (/\d,\d/.test(body) && /\d[ \t]+[+-]?\d/.test(body))
    throw new Unreadable("some commas may be decimal commas. Write decimals with a point.");
  const single = body.match(/^\s*\[([^[\]]*)\]$/)?.[1];
  // MATLAB ends a row at a semicolon or a new line, but NumPy wraps one long row over many lines.
  if (single !== undefined) {
    const rows = single.split(rank === 1 ? ";" : /[;\n]/).filter((row) => row.trim());
    const numbers = rows.map((row, i) => readRow(row.match(/[^\s,]+/g) ?? [], i));
    return numbers.length === 1 ? numbers[0] : numbers;
  }
  /** @type {any[][]} */
  const open = [[]];
  let rowsRead = 0;
  for (const [token] of body.matchAll(/[[\]]|[^\s,;[\]]+/g)) {
    const list = open[open.length - 1];
    if (token === "[") {
      list.push([]);
      open.push(list.at(-1));
    } else if (token === "]") {
      open.pop();
      rowsRead += Number(!Array.isArray(list[0]));
    } else list.push(readNumber(token, `row ${rowsRead + 1}`));
    if (open.length === 0) throw new Unreadable("there is a ] without its [.");
    if (open.length > MOST_AXES + 2) throw new Unreadable("the brackets are nested too deeply.");
  }
  if (open.length > 1) throw new Unreadable("there is a [ without its ].");
  return open[0].length === 1 ? open[0][0] : open[0];
}

/**
 * Lines of numbers. Where three axes are possible, an empty line starts the next slice.
 * @param {string} body
 * @param {number} [rank]
 */
function readBlocks(body, rank = 3) {
  const texts = rank > 2 ? body.replace(/\*\s*\n/g, "*\n").split(/\n\s*\n/) : [body];
  const blocks = texts.map(readLines);
  const sliced = blocks.length > 1 && blocks.some((rows) => rows.length > 1);
  const lists = sliced ? blocks : blocks.flat();
  return lists.length === 1 ? lists[0] : lists;
}

/** @param {string} block */
function readLines(block) {
  const scale = Number(block.match(MATLAB_SCALE)?.[1] ?? 1);
  let lines = block
    .replace(MATLAB_SCALE, "")
    .split("\n")
    .filter((line) => /[^\s,;]/.test(line))
    // Without the lookbehind, a long run would be scanned again from each of its characters.
    .map((line) => line.replace(/(?<![\s,;])[\s,;]+$/, ""));
  if (lines.length === 1 && lines[0].includes(";")) {
    if (/^[^\s,;]+,[^\s,;]+;/.test(lines[0]))
      throw new Unreadable("the commas may be decimal commas. Use points, or add [brackets].");
    lines = lines[0].split(";");
  }
  const separator = ["\t", ";", ","].find((each) => lines.some((line) => line.includes(each)));
  const rows = lines.map((line) => (separator ? line.split(separator) : line.trim().split(/ +/)));
  let indent = 0;
  while (rows.length && rows.every((row) => indent < row.length - 1 && !row[indent].trim()))
    indent++;
  return rows.map((cells, i) =>
    readRow(cells.slice(indent).map(withDecimalPoint), i).map((value) =>
      scale === 1 ? value : Number((value * scale).toPrecision(12)),
    ),
  );
}

/**
 * Between tabs or semicolons a comma is a decimal comma, unless it could group thousands.
 * @param {string} cell
 */
function withDecimalPoint(cell) {
  if (/^\s*[+-]?[1-9]\d{0,2},\d{3}\s*$/.test(cell))
    throw new Unreadable(
      `“${cell.trim()}” could be a decimal or thousands. Use a point or no comma.`,
    );
  return cell.replace(/^(\s*[+-]?\d+),(\d+(e[+-]?\d+)?\s*)$/i, "$1.$2");
}

/**
 * @param {string[]} cells
 * @param {number} row
 */
const readRow = (cells, row) =>
  cells.map((cell, column) => readNumber(cell, `row ${row + 1}, column ${column + 1}`));

/** @param {any[]} lists */
function requireRegular(lists) {
  if (isRegular(lists)) return;
  const shape = shapeOf(lists);
  const rows = lists.flat(Math.max(0, shape.length - 2));
  const odd = rows.findIndex((row) => Array.isArray(row) && row.length !== shape.at(-1));
  if (odd < 0 || shape.length < 2) throw new Unreadable("its parts are not all the same shape.");
  throw new Unreadable(
    `row ${odd + 1} has ${counted(rows[odd].length, "number")}, but row 1 has ${shape.at(-1)}.`,
  );
}

/**
 * Add or drop axes of length 1. A column will do for a row.
 * @param {any[]} lists
 * @param {number} rank
 * @returns {any[]}
 */
function withRank(lists, rank) {
  const shape = shapeOf(lists);
  if (shape.length === rank) return lists;
  if (shape.length < rank) return withRank([lists], rank);
  if (shape[0] === 1) return withRank(lists[0], rank);
  if (rank === 1 && shape.slice(1).every((side) => side === 1)) return lists.flat(Infinity);
  const wanted = ["one row of numbers", "one matrix"][rank - 1] ?? `at most ${rank} axes`;
  throw new Unreadable(`this is ${showShape(shape)}, but ${wanted} is needed here.`);
}
