"""Give a model a data set of its own kind, so that a copy of it can be trained."""

from pathlib import Path
from zipfile import ZipFile

from anyio import to_thread
from fastapi import Request

from ..datasets import Dataset
from ..gallery.retraining import collect_for
from ..library import Library, TheLibrary
from ..uploads.collection import Skipped
from .access import Token, key_for_new_work
from .answers import Answer
from .routing import ModelId, api_router
from .uploads import ZIP_BODY, received_zip

router = api_router("Gallery")


@router.post(
    "/models/{id}/datasets/import",
    status_code=201,
    openapi_extra={"requestBody": {"content": ZIP_BODY}},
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
    model, skipped, key = library.model(model_id), Skipped(), key_for_new_work(token)
    preparation, graph = model.card.preparation, model.network.graph
    collection = collect_for(archive, preparation, graph.input_shape, skipped)
    splits = collection.split(skipped)
    card = collection.card(f"Data for {model.card.name}"[:200], preparation, splits)
    Dataset("the upload", card, Path()).check_fits(graph)
    dataset = library.datasets.add(library.owners.of(key), card, splits)
    return Answer({**dataset.describe(), "skipped": skipped.describe(), "token": key}, 201)
