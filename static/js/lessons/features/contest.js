/** The finder and the network, on ever more varied pictures. */

import { figure, pictureOf } from "../../figures/figure.js";
import { fill, h } from "../../lib/dom.js";
import { percent, show } from "../../lib/format.js";
import { range } from "../../lib/tensor.js";
import { chart, SHARES, zip } from "../kit/chart.js";
import { choiceField, line, reseed } from "../kit/fields.js";
import { experiment, slot, stage } from "../kit/stage.js";
import { recipeOf } from "./finder.js";

const METHODS = {
  recipe: { name: "the 2001 recipe", style: "second" },
  network: { name: "the trained network", style: "first" },
};

/** @param {any[]} rounds */
function specimens(rounds) {
  /** @param {any} example */
  const specimen = (example) => {
    const said = Object.keys(METHODS).map((method) => {
      const words = `${method} ${example[method] ? "finds" : "misses"} it`;
      const attributes = { class: method, role: "img", "aria-label": words, title: words };
      return h("b", attributes, example[method] ? "✓" : "✗");
    });
    return h("div", {}, pictureOf(example.picture), h("div", { class: "found" }, said));
  };
  const cells = range(rounds[0].examples.length).map((i) =>
    rounds.map(({ examples }) => specimen(examples[i])),
  );
  const scores = rounds.map(({ variety }) => h("small", {}, show(variety)));
  const grid = h("div", { class: "specimens" }, cells, scores);
  return figure("The first bicycles at each variety: recipe, network", grid);
}

export function contest() {
  const results = slot("beside");
  stage("contest", {
    controls: line(
      choiceField("vary", "Vary", [
        ["everything", "Everything"],
        ["size", "Size"],
        ["tilt", "Tilt"],
        ["wheels", "Wheels"],
        ["wobble", "Wobble"],
      ]),
      reseed("New pictures"),
    ),
    view: results,
    calls: (state) => [experiment("bicycle/contest", { vary: state.vary, ...recipeOf(state) })],
    draw([{ pictures, rounds }]) {
      /** @param {(round: any) => number} read */
      const each = (read) => rounds.map(read);
      const lines = Object.entries(METHODS).map(([method, { name, style }]) => ({
        points: zip(
          each((round) => round.variety),
          each((round) => round.accuracy[method]),
        ),
        name: `${name} (${percent(rounds.at(-1).accuracy[method])} at variety 1)`,
        style,
      }));
      const accuracy = chart(`Right answers, of ${pictures} pictures`, {
        x: { name: "variety", range: [0, 1] },
        y: { ...SHARES, range: [0.4, 1] },
        lines,
        height: 260,
      });
      fill(results, specimens(rounds), accuracy);
    },
  });
}
