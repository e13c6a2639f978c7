"""Make and delete data sets of your own."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from tempfile import TemporaryFile
from typing import Annotated, Literal
from zipfile import ZipFile

from anyio import to_thread
from fastapi import Body, HTTPException, Query, Request, Response
from pydantic import Field

from cnncore import Examples
from cnncore.arrays import Shape

from ..datasets import DatasetCard, Split
from ..inputs.preparation import Drawing, Photo, Values, is_picture_shape
from ..library import Library, TheLibrary
from ..schema import Items, Name, Schema
from ..store.database import StoreError
from ..uploads.collection import Collection, Skipped
from ..uploads.folders import class_folders
from ..uploads.npz import collect_arrays, is_npz
from ..uploads.pictures import PictureFile, collect_pictures
from ..uploads.zips import open_zip
from .access import Token, check_owner, key_for_new_work
from .answers import Answer
from .datasets import DatasetId
from .routing import ANY_FILE, api_router
from .sources import File

router = api_router("Data sets")

# Two tiny pictures in the plain-text PGM format: an upright bar and a level one.
UPRIGHT, LEVEL = "UDIgMyAzIDEgMCAxIDAgMCAxIDAgMCAxIDAK", "UDIgMyAzIDEgMCAwIDAgMSAxIDEgMCAwIDAK"


class Options(Schema):
    name: Name = "My data"
    kind: Literal["photo", "drawing"] = "photo"
    """A drawing's ink is cropped and centred. Photos keep their colour, unless all are grey."""
    size: int | None = Field(None, ge=4, le=256)
    """The side that pictures are scaled to. Default: 28 for drawings, 32 for photos."""

    @property
    def preparation(self) -> Drawing | Photo:
        return Drawing() if self.kind == "drawing" else Photo()

    @property
    def shape(self) -> Shape:
        channels, side = (1, 28) if self.kind == "drawing" else (3, 32)
        return channels, self.size or side, self.size or side


class Example(Schema):
    label: Name
    image: File


class NewDataset(Options):
    examples: Items[Example]


@router.post("/datasets", status_code=201)
def create_dataset(
    request: Annotated[
        NewDataset,
        Body(
            examples=[
                {
                    "kind": "drawing",
                    "examples": [
                        {"label": "upright", "image": UPRIGHT},
                        {"label": "level", "image": LEVEL},
                    ]
                    * 2,
                }
            ]
        ),
    ],
    library: TheLibrary,
    token: Token,
) -> Answer:
    """Make a data set from labelled pictures. A fifth of each class is held out for testing."""
    skipped = Skipped()
    files = [
        PictureFile(f"examples[{place}]", example.label, False, partial(bytes, example.image))
        for place, example in enumerate(request.examples)
    ]
    collection = collect_pictures(files, request.preparation, request.shape, skipped)
    return _stored(library, token, request, collection, skipped)


@router.post(
    "/datasets/import", status_code=201, openapi_extra={"requestBody": {"content": ANY_FILE}}
)
async def import_dataset(
    request: Request, options: Annotated[Options, Query()], library: TheLibrary, token: Token
) -> Answer:
    """The body is a zip with a folder for each class, or an .npz with Keras's or MedMNIST's keys.

    The folders may lie in train/ and test/. `skipped` says what was left out, and why.
    """
    async with received_zip(request, library) as archive:
        return await to_thread.run_sync(_import, archive, options, library, token)


@asynccontextmanager
async def received_zip(request: Request, library: Library) -> AsyncIterator[ZipFile]:
    """The body waits on the disk. An .npz is unpacked whole, so those take turns."""
    try:
        with TemporaryFile(dir=library.database.folder) as file:
            async for chunk in request.stream():
                file.write(chunk)
            archive = await to_thread.run_sync(open_zip, file)
            lane = request.app.state.triage.unpacking
            async with lane.turn() if is_npz(archive) else nullcontext():
                yield archive
    except OSError as error:
        raise StoreError.cannot_write(error) from error


def _import(archive: ZipFile, options: Options, library: Library, token: str | None) -> Answer:
    skipped = Skipped()
    if is_npz(archive):
        collection = collect_arrays(archive, skipped)
    else:
        files = class_folders(archive, skipped)
        collection = collect_pictures(files, options.preparation, options.shape, skipped)
    return _stored(library, token, options, collection, skipped)


def _stored(
    library: Library, token: str | None, options: Options, collection: Collection, skipped: Skipped
) -> Answer:
    splits = collection.split(skipped)
    preparation = options.preparation if is_picture_shape(collection.inputs.shape[1:]) else Values()
    card = collection.card(options.name, preparation, splits)
    return added(library, token, card, splits, skipped)


def added(
    library: Library,
    token: str | None,
    card: DatasetCard,
    splits: dict[Split, Examples],
    skipped: Skipped,
) -> Answer:
    key = key_for_new_work(token)
    dataset = library.datasets.add(library.owners.of(key), card, splits)
    return Answer({**dataset.describe(), "skipped": skipped.describe(), "token": key}, 201)


@router.delete("/datasets/{id}", status_code=204, response_class=Response)
def delete_dataset(id: DatasetId, library: TheLibrary, token: Token) -> None:
    """Delete your data set, for good. Delete your models that train on it first."""
    stored = library.datasets.find(library.dataset(id).id)
    if stored is None:
        raise HTTPException(403, "built-in data sets never change")
    check_owner(library, token, stored.owner, "data set")
    if users := [
        m.card.name for m in library.models.of_owner(stored.owner) if m.card.dataset == id
    ]:
        raise HTTPException(
            409, f"first delete the models that train on it: {', '.join(users)[:500]}"
        )
    library.datasets.delete(id)
