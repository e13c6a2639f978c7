/** Pooled back-propagation. */

import { filterGradient } from "./backprop/filter-gradient.js";
import { layerAlone, ONE_LAYER } from "./backprop/one-layer.js";
import { outputLayer } from "./backprop/output-layer.js";
import { throughThePool } from "./backprop/routing.js";
import { backwards } from "./backprop/shared.js";
import { oneStep } from "./backprop/update.js";
import { listAt } from "./kit/cells.js";
import { question } from "./kit/question.js";
import { begin, same } from "./kit/state.js";
import * as tiny from "./tiny-network.js";

begin({ ...tiny.SHARED, entry: 0, cell: 5, weight: 0, ...ONE_LAYER });

outputLayer();
throughThePool();
filterGradient();
oneStep();
layerAlone();

const ASKED = { ...tiny.SHARED, target1: 1 };
question("question", {
  calls: [backwards(tiny.SHARED), backwards(ASKED)],
  solve(answers) {
    const [before, after] = answers.map(({ examples }) => listAt(examples[0].delta).map(Boolean));
    const reached = after.filter(Boolean).length;
    return {
      answer: reached === 0 ? "none" : same(before, after) ? "the same ones" : "others",
      why:
        `The forward pass chose these ${reached} of the ${after.length} before the target was ` +
        "looked at. The target only decides what is sent to them.",
    };
  },
  shown: { stage: "routing", state: ASKED },
});
