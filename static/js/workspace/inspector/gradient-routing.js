/** How a max pool routes its gradient: to the winners, unless a ReLU blocks them. */

import { equation, figure, mapsFigure } from "../../figures/figure.js";
import { MapGrid } from "../../figures/map-grid.js";
import { cellColours } from "../../figures/palettes.js";
import { Sheet, tileSize, tilingOf } from "../../figures/sheet.js";
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { note, section } from "../../lib/prose.js";
import { ravel, reshaped, row } from "../../lib/tensor.js";
import { readersOf, sourceOf } from "../layers.js";
import { jumpTo } from "./pieces.js";

/** @import { Layer, Model, Tensor } from "../../lib/types.js" */
/** @import { Subject } from "./live.js" */

/** @type {Record<string, {words: string, shade: number}>} */
const FATES = {
  won: { words: "won, and gets the gradient", shade: 1 },
  blocked: { words: "won, but blocked by ReLU", shade: -0.6 },
  lost: { words: "lost", shade: 0 },
  unread: { words: "in no window", shade: 0.25 },
};

/**
 * The max pool that this layer is, or feeds directly or through a ReLU.
 * @param {Model} model
 * @param {Layer} layer
 * @returns {Layer | undefined}
 */
export function poolNear(model, layer) {
  if (layer.rule === "maximum") return layer;
  const next = readersOf(model, layer).find(({ rule }) => rule === "maximum" || rule === "gate");
  return next && poolNear(model, next);
}

/**
 * @param {Subject} subject
 * @param {{names: string[], fates: Tensor, arriving: Tensor}} routed
 */
export function routing({ model, layer, selection }, { names, fates, arriving }) {
  const pool = /** @type {Layer} */ (poolNear(model, layer));
  const [channel, ...position] = selection.unit;
  const [cells, pooled] = [row(fates, channel), row(arriving, channel)];
  const each = Array.from(cells.data, (fate) => names[fate]);
  const chosen = ravel(position, layer.output_shape.slice(1));
  const atPool = layer.name === pool.name;
  const before = atPool ? sourceOf(model, pool) : layer;

  const tiling = tilingOf([1, ...cells.shape]);
  const sheet = new Sheet(tiling, { across: 1, ...tileSize(tiling, 168), gapX: 0, gapY: 0 });
  const maps = new MapGrid(sheet, "The fate of each cell", {
    describe: (cell) => FATES[each[cell]].words,
    pick: (cell) => jumpTo(before.name, channel * each.length + cell),
  });
  const values = each.map((fate) => FATES[fate].shade);
  const key = Object.entries(FATES).map(([fate, { words, shade }]) => {
    const total = each.filter((other) => other === fate).length;
    const swatch = h("i", { style: cellColours("values", shade, 1) });
    return (total > 0 || fate !== "unread") && h("li", {}, swatch, `${count(total)} ${words}`);
  });
  return section(
    `Back through ${pool.name}`,
    equation(
      figure(
        `${before.name}[${channel}]`,
        maps.paint({ values, palette: "values", limit: 1, chosen: atPool ? undefined : chosen }),
      ),
      "←",
      mapsFigure("arriving gradient", reshaped(pooled), {
        side: 120,
        palette: "gradients",
        chosen: atPool ? chosen : undefined,
        pick: (cell) => jumpTo(pool.name, channel * pooled.data.length + cell),
      }),
    ),
    h("ul", { class: "key" }, key),
    !atPool && note("This cell: ", h("b", {}, FATES[each[chosen]].words), "."),
  );
}
