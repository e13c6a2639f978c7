"""The models that belong to nobody: those that ship with convscope, ResNet-18, and the operator's.

One that ships is a card and its weights, made by a recipe in scripts/.
"""

from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock

from cnncore import InputError
from cnncore.checks import blame

from .gallery import resnet
from .hurry import take_time
from .model import Card, Model
from .settings import Settings

FOLDER = Path(__file__).parent / "data" / "models"
DEFAULT_MODEL, OPERATORS_MODEL = "digits", "local"

_added: dict[str, Model] = {}
_awaited: dict[str, Path] = {}
"""Where fetched weights will appear. Each process notices for itself when they have."""
_opening = Lock()


def built_in_models() -> dict[str, Model]:
    for model_id, file in _awaited.items():
        if model_id not in _added and file.exists():
            with suppress(InputError):  # the gallery then offers to fetch it again
                open_resnet(file)
    return _shipped() | _added


def built_in_model(model_id: str) -> Model | None:
    """Only a model that is awaited takes a look at the disk."""
    return (built_in_models() if model_id in _awaited else _shipped() | _added).get(model_id)


@cache
def _shipped() -> dict[str, Model]:
    cards = sorted(FOLDER.glob("*.json"), key=lambda file: (file.stem != DEFAULT_MODEL, file.stem))
    return {file.stem: _read(file) for file in cards}


def _read(file: Path) -> Model:
    card = Card.model_validate_json(file.read_bytes())
    network = card.network(file.with_suffix(".safetensors").read_bytes())
    return Model(file.stem, card, network, built_in=True)


def resnet_file(settings: Settings) -> Path:
    return settings.data_dir / resnet.ID / resnet.FILE


def open_resnet(file: Path) -> None:
    take_time()
    with _opening:
        if resnet.ID in _added:
            return
        try:
            network = resnet.read_network(file)
        except InputError:
            file.unlink(missing_ok=True)  # or it would pass for a finished download
            raise
        _added[resnet.ID] = Model(resnet.ID, resnet.card(), network, built_in=True)


def open_built_in_models(settings: Settings) -> None:
    _awaited[resnet.ID] = resnet_file(settings)
    built_in_models()
    if settings.model:
        from .exchange.local import import_local_model

        with blame(str(settings.model)):
            card, network = import_local_model(settings.model)
        _added[OPERATORS_MODEL] = Model(OPERATORS_MODEL, card, network, built_in=True)
