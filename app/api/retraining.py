"""Give a model a data set of its own kind, so that a copy of it can be trained."""

from pathlib import Path
from zipfile import ZipFile

from anyio import to_thread
from fastapi import Request

from ..datasets import Dataset
from ..library import Library, TheLibrary
from ..uploads.collection import Skipped
from ..uploads.for_model import collect_for, in_order_of
from .access import Token
from .answers import Answer
from .routing import ANY_FILE, ModelId, api_router
from .uploads import added, received_zip

router = api_router("Data sets")


@router.post(
    "/models/{id}/datasets/import",
    status_code=201,
    openapi_extra={"requestBody": {"content": ANY_FILE}},
)
async def import_dataset_for(
    id: ModelId, request: Request, library: TheLibrary, token: Token
) -> Answer:
    """As POST /datasets/import, with every example prepared as this model prepares its input.

    That admits recordings (class folders, or an .npz with a row of samples for each) and sentences
    (an .npz of strings). To retrain, copy the model with the new `dataset`.
    """
    async with received_zip(request, library) as archive:
        return await to_thread.run_sync(_import, archive, id, library, token)


def _import(archive: ZipFile, model_id: str, library: Library, token: str | None) -> Answer:
    model, skipped = library.model(model_id), Skipped()
    preparation, graph = model.card.preparation, model.network.graph
    collection = collect_for(archive, preparation, graph.input_shape, skipped)
    collection = in_order_of(model.card.classes or [], collection)
    splits = collection.split(skipped)
    card = collection.card(f"Data for {model.card.name}"[:200], preparation, splits)
    Dataset("the upload", card, Path()).check_fits(graph)
    return added(library, token, card, splits, skipped)
