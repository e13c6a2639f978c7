"""Learning from one example without forgetting the others."""

import numpy as np

from cnncore import Examples, Network
from cnncore.training import pack

from .plan import Plan

SHARE_OF_THE_LOSS, FASTEST_RATE = 0.4, 0.01


def gentle_plan(network: Network, taught: Examples) -> Plan:
    """Plain descent, at the rate at which one step should remove a share of the example's loss.

    Adam would move every weight by a full step, even for an example that is right already.
    """
    gradients = network.trace(taught.inputs[0]).backward(int(taught.labels[0]))
    steepness = float(np.square(pack(network, gradients.parameters), dtype=np.float64).sum())
    rate = SHARE_OF_THE_LOSS * gradients.value / steepness if steepness else FASTEST_RATE
    return Plan(optimizer="sgd", learning_rate=min(rate, FASTEST_RATE))
