"""All that one key owns."""

from typing import Annotated

from fastapi import Body
from pydantic import Field

from ..library import Library, TheLibrary
from ..schema import Schema
from ..store.owners import MEGABYTE, SHORTEST_KEY
from .access import Token, required
from .answers import Answer
from .routing import api_router

router = api_router("My work")


class OtherKey(Schema):
    key: str = Field(min_length=SHORTEST_KEY, max_length=200)


@router.get("/me")
def my_work(library: TheLibrary, token: Token) -> Answer:
    """The models, data sets and shared links that your token owns, newest first."""
    return _listing(library, required(token))


@router.post("/me/merge")
def merge(
    request: Annotated[OtherKey, Body(examples=[{"key": "0" * SHORTEST_KEY}])],
    library: TheLibrary,
    token: Token,
) -> Answer:
    """Join another token of yours with this one. Either then opens all that both own."""
    library.owners.merge(required(token), request.key)
    return _listing(library, required(token))


def _listing(library: Library, key: str) -> Answer:
    owner = library.owners.of(key)
    models = [
        {
            "id": each.id,
            "name": each.card.name,
            "dataset": each.card.dataset,
            "step": each.step,
            "changed": each.changed,
            "bytes": each.bytes,
        }
        for each in library.models.of_owner(owner)
    ]
    datasets = [
        {**each.dataset.describe(), "changed": each.changed, "bytes": each.bytes}
        for each in library.datasets.of_owner(owner)
    ]
    shares = [
        {"id": each.id, "name": each.name, "changed": each.changed}
        for each in library.shares.of_owner(owner)
    ]
    quota = library.owners.owner_quota_mb * MEGABYTE
    return Answer({"models": models, "datasets": datasets, "shares": shares, "quota_bytes": quota})
