"""The models that ship with convscope. Each is a card and its weights, made by a recipe in scripts/."""

from functools import cache
from pathlib import Path

from .model import Card, Model
from .settings import Settings

FOLDER = Path(__file__).parent / "data" / "models"
DEFAULT_MODEL = "digits"


@cache
def built_in_models() -> dict[str, Model]:
    cards = sorted(FOLDER.glob("*.json"), key=lambda file: (file.stem != DEFAULT_MODEL, file.stem))
    return {file.stem: _read(file) for file in cards}


def _read(file: Path) -> Model:
    card = Card.model_validate_json(file.read_bytes())
    network = card.network(file.with_suffix(".safetensors").read_bytes())
    return Model(file.stem, card, network, built_in=True)


def open_built_in_models(settings: Settings) -> None:
    built_in_models()
