/** The matched filter. */

import { percent } from "../lib/format.js";
import { question } from "./kit/question.js";
import { experiment } from "./kit/stage.js";
import { begin } from "./kit/state.js";
import { decision } from "./matched-filter/deciding.js";
import { learning } from "./matched-filter/learning.js";
import { inNoise } from "./matched-filter/receiving.js";
import { SIGNALS } from "./matched-filter/task.js";

begin({ ...SIGNALS.Chirp, noise: 2, prior: 0.5, threshold: null, seed: 0, snapshot: 0 });

inNoise();
decision();
learning();

question("question", {
  calls: [
    [0, 2, 0, 0],
    [1, 1, 1, 1],
  ].map((signal) => experiment("matched-filter", { signal })),
  solve([spike, plateau]) {
    const lead = Math.sign(spike.theory.error - plateau.theory.error);
    return {
      answer: ["the spike", "neither", "the plateau"][lead + 1],
      why:
        `Their energies are ${spike.energy} and ${plateau.energy}, and in noise of σ = 1 their errors ` +
        `are ${percent(spike.theory.error)} and ${percent(plateau.theory.error)}. Shape plays no part.`,
    };
  },
});
