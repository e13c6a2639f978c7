/** Why learn features? */

import { probability } from "../lib/format.js";
import { contest } from "./features/contest.js";
import { finder, findGenerated } from "./features/finder.js";
import { question, whichOf } from "./kit/question.js";
import { begin } from "./kit/state.js";

const STANDARD = { subject: "bicycle", size: 1, tilt: 0, wheels: 1, wobble: 0, mirrored: false };
const RECIPE = { threshold: 0.5, slack: 5, seed: 0 };

begin({ ...STANDARD, ...RECIPE, vary: "everything" }, { unshared: { strokes: [] } });

finder();
contest();

const ASKED = { ...STANDARD, ...RECIPE, size: 0.7 };
question("question", {
  calls: [findGenerated(ASKED)],
  solve: ([{ bicycle, probability: share, scores }]) => ({
    answer: whichOf({ "the recipe": Boolean(bicycle), "the network": share > 0.5 }),
    why:
      `The best wheel scores ${Math.max(...scores.wheel.data).toFixed(2)} against a threshold of ` +
      `${ASKED.threshold}: a filter knows one size. The network, which has seen many, gives ${probability(share)}.`,
  }),
  shown: { stage: "finder", state: ASKED },
});
