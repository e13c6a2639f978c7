/** For a model that plays: the board, and play, pause and step. The server keeps the rules. */

import { pictureOf } from "../../figures/figure.js";
import { button } from "../../lib/controls.js";
import { byId, fill, h } from "../../lib/dom.js";
import { Store } from "../../lib/store.js";
import { range, row } from "../../lib/tensor.js";
import { gameAfter } from "../gallery/starts.js";
import { INPUT } from "../layers.js";
import { report } from "../notices.js";
import { store } from "../state.js";

/** @import { Tensor } from "../../lib/types.js" */

const MILLISECONDS_A_MOVE = 200;
const MILLISECONDS_BETWEEN_GAMES = 700;

const session = new Store({ playing: false, caught: 0, games: 0 });
const currentGame = () => store.state.source.game;

/**
 * The newest frame, with the ball of each older one as a fainter trail.
 * @param {Tensor} frames
 */
function board(frames) {
  const [count, ...size] = frames.shape;
  const data = Array.from(row(frames, count - 1).data, (newest, cell) => {
    const trail = range(count - 1).map((age) =>
      frames.data[age * size[0] * size[1] + cell] > 0.9 ? 0.09 * (age + 1) : 0,
    );
    return Math.max(newest, ...trail);
  });
  return pictureOf({ shape: [1, ...size], data });
}

/** @param {number} [action] Without one, a new game begins. */
async function move(action) {
  const { source: before } = store.state;
  const game = currentGame();
  const goesOn = game && !game.over && action !== undefined;
  const source = await gameAfter(
    goesOn
      ? { opening: game.opening, actions: [...game.actions, action] }
      : { opening: Math.floor(Math.random() * 1e6), actions: [] },
  );
  if (store.state.source !== before) return;
  const { caught, games } = session.state;
  if (source.game?.over)
    session.set({ caught: caught + Number(source.game.reward > 0), games: games + 1 });
  store.set({ source });
}

/** Take the action that the network values most, once it has seen the current frames. */
function step() {
  const { trace, source } = store.state;
  if (trace?.source === source) move(trace.prediction?.index).catch(report);
}

function showGame() {
  const { model, trace } = store.state;
  if (model.preparation.kind !== "game" || !trace) return;
  const { game } = trace.source;
  const { caught, games } = session.state;
  fill(byId("board"), board(trace.activations[INPUT]));
  const outcome = game?.reward === 1 ? "Caught!" : "Missed.";
  byId("game-status").textContent = game?.over
    ? outcome
    : `Move ${(game?.actions.length ?? 0) + 1}`;
  byId("game-score").textContent = games ? `${caught} of ${games} caught` : "";
}

export function mountGame() {
  let timer = 0;
  let modelId = "";
  function scheduleStep() {
    clearTimeout(timer);
    const wait = currentGame()?.over ? MILLISECONDS_BETWEEN_GAMES : MILLISECONDS_A_MOVE;
    if (session.state.playing) timer = setTimeout(step, wait);
  }
  /** @param {() => unknown} act */
  const paused = (act) => () => {
    session.set({ playing: false });
    act();
  };
  byId("play-game").addEventListener("click", () =>
    session.set({ playing: !session.state.playing }),
  );
  byId("step-game").addEventListener("click", paused(step));
  byId("new-game").addEventListener("click", () => move().catch(report));
  session.watch(["playing"], ({ playing }) => {
    byId("play-game").textContent = playing ? "Pause" : "Play";
    scheduleStep();
  });
  store.watch(["model"], ({ model }) => {
    if (model.id === modelId) return;
    modelId = model.id;
    session.set({ playing: false, caught: 0, games: 0 });
    const actions = model.preparation.kind === "game" ? (model.classes ?? []) : [];
    fill(
      byId("own-moves"),
      h("span", { class: "note" }, "Your move"),
      actions.map((name, action) =>
        button(
          name,
          paused(() => move(action).catch(report)),
          { "aria-label": `Move: ${name}` },
        ),
      ),
    );
  });
  store.watch(["trace"], () => {
    showGame();
    scheduleStep();
  });
}
