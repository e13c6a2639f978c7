/** A layer as two rows of neurons, wired wherever its matrix has a weight. */

import { svg } from "../../lib/dom.js";
import { inCell } from "../kit/cells.js";

const [RADIUS, TOP, BOTTOM] = [14, 18, 200];

/**
 * @param {number[]} inputs
 * @param {number[]} outputs
 * @param {{input: number, output: number, weight: number}[]} wires
 * @param {number} chosen An output.
 * @param {(output: number) => void} pick
 */
export function neurons(inputs, outputs, wires, chosen, pick) {
  const width = Math.max(inputs.length, outputs.length, 6) * 33;
  /** @type {(values: number[], index: number) => number} */
  const across = (values, index) => ((index + 0.5) * width) / values.length;
  const heard = wires.filter((wire) => wire.output === chosen);

  /** @type {(x: number, y: number, value: number, attributes: object) => SVGElement} */
  const neuron = (x, y, value, attributes) =>
    svg(
      "g",
      { transform: `translate(${x} ${y})`, ...attributes },
      svg("circle", { r: RADIUS }),
      svg("text", { y: 5 }, inCell(value)),
    );

  const label =
    `${inputs.length} input neurons and ${outputs.length} output neurons. ` +
    `Output ${chosen} is wired to inputs ${heard.map((wire) => wire.input).join(", ")}.`;
  const viewBox = `0 0 ${width} ${BOTTOM + TOP}`;
  return svg(
    "svg",
    { class: "drawing", viewBox, width, role: "img", "aria-label": label },
    wires.map(({ input, output }) =>
      svg("path", {
        class: output === chosen ? "wire current" : "wire",
        d: `M${across(inputs, input)} ${TOP}L${across(outputs, output)} ${BOTTOM}`,
      }),
    ),
    heard.map(({ input, weight }) => {
      const x = 0.7 * across(inputs, input) + 0.3 * across(outputs, chosen);
      return svg("text", { class: "weight", x, y: 0.7 * TOP + 0.3 * BOTTOM + 4 }, inCell(weight));
    }),
    inputs.map((value, i) => {
      const isHeard = heard.some((wire) => wire.input === i);
      return neuron(across(inputs, i), TOP, value, { class: `neuron ${isHeard ? "current" : ""}` });
    }),
    outputs.map((value, i) =>
      neuron(across(outputs, i), BOTTOM, value, {
        class: `neuron pickable ${i === chosen ? "current" : ""}`,
        onclick: () => pick(i),
      }),
    ),
  );
}
