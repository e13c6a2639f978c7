"""Teach a network to play Catch by deep Q-learning: python scripts/train_catch.py

Q(frames, action) estimates the reward to come. Each step pulls it towards the reward just won,
plus what a frozen copy of the network expects from the best action in the next frames.
"""

from dataclasses import replace

import numpy as np
from recipe import ship
from threadpoolctl import threadpool_limits

from cnncore import Network, passes
from cnncore.arrays import Array, batch_last
from cnncore.optimisers import Memory, adam
from cnncore.training import pack, unpack
from convscope.inputs import catch
from convscope.inputs.preparation import Game
from convscope.model import About, Card

ARCHITECTURE = {
    "input_shape": catch.SHAPE,
    "layers": [
        {"type": "conv", "filters": 8, "kernel": 3, "padding": "same"},
        {"type": "relu"},
        {"type": "conv", "filters": 12, "kernel": 4, "stride": 2, "padding": 1},
        {"type": "relu"},
        {"type": "flatten", "name": "flatten"},
        {"type": "dense", "name": "hidden", "units": 48},
        {"type": "relu"},
        {"type": "dense", "name": "values", "units": len(catch.ACTIONS)},
    ],
}
ROUNDS, GAMES_A_ROUND, STEPS_A_ROUND, BATCH = 300, 24, 60, 48
REMEMBERED_ROUNDS, DISCOUNT, LEARNING_RATE = 80, 0.9, 0.002

Experience = list[Array]
"""For each move: the frames, the action, the reward and the next frames."""


def play(
    network: Network, games: list[catch.Game], exploring: float, rng: np.random.Generator
) -> Experience:
    """Play games side by side, taking a random action with probability `exploring`."""
    moves, frames = [], np.array([game.frames() for game in games])
    for _ in range(catch.MOVES):
        best = network.logits(frames).argmax(axis=1)
        actions = np.where(rng.random(len(games)) < exploring, rng.integers(0, 3, len(games)), best)
        games = [game.after(int(action)) for game, action in zip(games, actions, strict=True)]
        before, frames = frames, np.array([game.frames() for game in games])
        moves.append((before, actions, np.array([game.reward for game in games]), frames))
    return [np.concatenate(column) for column in zip(*moves, strict=True)]


def learn(
    network: Network, frozen: Network, batch: Experience, memory: Memory, rate: float
) -> tuple[Network, Memory]:
    frames, actions, rewards, next_frames = batch
    # Only a game's last move is rewarded, and nothing comes after it.
    wanted = np.where(rewards != 0, rewards, DISCOUNT * frozen.logits(next_frames).max(axis=1))
    graph, taken = network.graph, (actions, np.arange(len(actions)))
    outputs, records = passes.forward(graph, network.parameters, batch_last(frames, network.dtype))
    error = np.zeros_like(outputs[graph.output])
    error[taken] = (outputs[graph.output][taken] - wanted) / len(actions)
    _, gradients = passes.backward(
        graph, records, graph.output, error, learning=network.parameters, to_input=False
    )
    direction, memory = adam(pack(network, gradients), memory)
    weights = pack(network, network.parameters) - rate * direction
    return replace(network, parameters=unpack(network, weights)), memory


def share_caught(network: Network, games: list[catch.Game], exploring: float = 0) -> float:
    rewards = play(network, games, exploring, np.random.default_rng(1))[2]
    return float(np.sum(rewards > 0) / len(games))


@threadpool_limits.wrap(1)
def main() -> None:
    rng, network = np.random.default_rng(0), Network.build(ARCHITECTURE)
    openings = [catch.OPENINGS[index] for index in rng.permutation(len(catch.OPENINGS))]
    unseen, practised = openings[:60], openings[60:]
    memory: Memory = {}
    rounds: list[Experience] = []
    for done in np.arange(ROUNDS) / ROUNDS:
        games = [practised[index] for index in rng.integers(len(practised), size=GAMES_A_ROUND)]
        rounds = [*rounds, play(network, games, max(0.2, 1 - 2 * done), rng)][-REMEMBERED_ROUNDS:]
        frozen = network
        for _ in range(STEPS_A_ROUND):
            recalled = zip(*(rounds[i] for i in rng.integers(len(rounds), size=4)), strict=True)
            chosen = rng.integers(GAMES_A_ROUND * catch.MOVES, size=BATCH // 4)
            batch = [np.concatenate([each[chosen] for each in column]) for column in recalled]
            network, memory = learn(
                network, frozen, batch, memory, float(LEARNING_RATE * (1 - done))
            )

    chance = share_caught(network, catch.OPENINGS * 10, exploring=1)
    about = About(
        application="Games",
        summary="Plays Catch from the last four frames. It learned from rewards alone, by deep Q-learning.",
        credit="Trained on its own games. The method is that of Mnih and others, 2015.",
        limits=f"It knows this one small board. Moving at random catches {chance:.0%}.",
        measured={
            f"Caught, of all {len(openings)} openings": share_caught(network, openings),
            f"Caught, of the {len(unseen)} that it never practised": share_caught(network, unseen),
        },
    )
    card = Card(
        name="Catch",
        architecture=network.graph.to_dict(),
        preparation=Game(),
        classes=list(catch.ACTIONS),
        about=about,
    )
    ship("catch", card, network)


if __name__ == "__main__":
    main()
