/** From cortex to LeNet. */

import { probe } from "./cortex/cells.js";
import { lenet } from "./cortex/lenet.js";
import { everyShift, selfOrganising } from "./cortex/neocognitron.js";
import { rangeField } from "./kit/fields.js";
import { question, whichOf } from "./kit/question.js";
import { experiment } from "./kit/stage.js";
import { begin } from "./kit/state.js";

begin(
  {
    angle: 0,
    offset: 0,
    filter: 4,
    turn: 65,
    move: 0,
    alphabet: "TLXZH",
    shown: 5,
    letter: 3,
    right: 3,
    down: -2,
    toggled: [],
    lenet: "lenet-5",
    digit: 0,
  },
  { unshared: { cursor: null } },
);

probe("cells", { angle: "angle", offset: "offset" }, () => ({}));
probe(
  "trained",
  { angle: "turn", offset: "move" },
  ({ filter }) => ({ model: "digits", channel: filter }),
  rangeField("filter", "Filter", { min: 0, max: 7 }),
);
selfOrganising();
everyShift();
lenet();

const ASKED = { angle: 0, offset: 3 };
question("question", {
  calls: [experiment("cells", ASKED)],
  solve: ([{ answers }]) => ({
    answer: whichOf({
      "the simple cell": answers.simple > 0,
      "the complex cell": answers.complex > 0,
    }),
    why:
      `The simple cell gives ${answers.simple.toFixed(2)}: the bar is on a stripe that inhibits it. ` +
      `The complex cell gives ${answers.complex.toFixed(2)}, from a neighbour that has the bar in its middle.`,
  }),
  shown: { stage: "cells", state: ASKED },
});
