"""A bicycle finder designed by hand, beside a network that learned the same job."""

from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Body
from pydantic import Field

from cnncore import Network
from cnncore.classics import bicycles, part_finder

from ..api.answers import Answer
from ..api.routing import api_router
from ..api.sources import File, from_file
from ..built_in import built_in_models
from ..schema import Index, Schema
from .answers import TAG, answer
from .measuring import measured

router = api_router(TAG)

MODEL = "bicycles"
VARIETIES = (0, 0.2, 0.4, 0.6, 0.8, 1)
PICTURES_PER_VARIETY = 200
BICYCLES_SHOWN = 3


class Recipe(Schema):
    threshold: float = Field(part_finder.THRESHOLD, ge=0.05, le=1)
    """What a part must score. A perfect one scores 1."""
    slack: float = Field(part_finder.SLACK, ge=0, le=48)
    """How far a part may lie from its place, in pixels."""
    seed: Index = 0


class PictureRequest(Recipe):
    image: File | None = None
    """A drawing, in place of the generated picture."""
    subject: Literal["bicycle", "jumble", "glasses", "cart"] = "bicycle"
    size: float = Field(1, ge=0.3, le=1.5)
    tilt: float = Field(0, ge=-180, le=180)
    wheels: float = Field(1, ge=0.4, le=2.5)
    """The front wheel's radius is multiplied by this, and the back wheel's divided."""
    wobble: float = Field(0, ge=0, le=4)
    mirrored: bool = False


class ContestRequest(Recipe):
    vary: Literal["everything", "size", "tilt", "wheels", "wobble"] = "everything"


@router.post("/bicycle")
def bicycle(request: Annotated[PictureRequest, Body(examples=[{"tilt": 5}])]) -> Answer:
    """Look for a bicycle in one picture, by matched filters and geometry, and by the network.

    `bicycle` holds the back wheel, front wheel and handlebar, if three `candidates` fit together.
    """
    if request.image is None:
        style = request.model_dump(include={"size", "tilt", "wheels", "wobble", "mirrored"})
        rng = np.random.default_rng(request.seed)
        picture = bicycles.draw(request.subject, bicycles.Style(**style), rng)
    else:
        picture = from_file(built_in_models()[MODEL], request.image, False).values
    (finding,) = part_finder.find_bicycles(picture[None], request.threshold, request.slack)
    content = {
        "picture": picture,
        "filters": part_finder.FILTERS,
        **vars(finding),
        "probability": float(_network().probabilities(picture[None])[0, 1]),
    }
    return answer(content, "float32")


@router.post("/bicycle/contest")
async def contest(request: Annotated[ContestRequest, Body(examples=[{"vary": "tilt"}])]) -> Answer:
    """Both methods' accuracy on the same 200 pictures, half of them bicycles, at each `variety`."""
    settings = request.vary, request.threshold, request.slack, request.seed
    rounds = [await measured(_round, variety, *settings) for variety in VARIETIES]
    return answer({"pictures": PICTURES_PER_VARIETY, "rounds": rounds}, "int8")


def _network() -> Network:
    return built_in_models()[MODEL].network


def _round(variety: float, vary: str, threshold: float, slack: float, seed: int) -> dict[str, Any]:
    varied = bicycles.VARIATIONS if vary == "everything" else [vary]
    # A seed of two numbers keeps these pictures apart from any that the network learned from.
    rng = np.random.default_rng([seed, 1])
    pictures, labels = bicycles.collection(PICTURES_PER_VARIETY, variety, rng, varied)
    findings = part_finder.find_bicycles(pictures, threshold, slack)
    verdicts = {
        "recipe": np.array([finding.bicycle is not None for finding in findings]),
        "network": _network().logits(pictures).argmax(axis=1) == 1,
    }
    return {
        "variety": variety,
        "accuracy": {method: float(np.mean(said == labels)) for method, said in verdicts.items()},
        "examples": [
            {"picture": pictures[i], **{method: bool(said[i]) for method, said in verdicts.items()}}
            for i in np.flatnonzero(labels)[:BICYCLES_SHOWN]
        ],
    }
