"""An id lets one look. Changing takes the owner's key, as a bearer token."""

from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from ..built_in import built_in_models
from ..library import Library
from ..store.models import StoredModel
from ..store.owners import SHORTEST_KEY, new_key

_bearer = HTTPBearer(auto_error=False, description="The `token` that creating a model gave you")


async def _token(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> str | None:
    return given.credentials if given else None


Token = Annotated[str | None, Depends(_token)]


def key_for_new_work(token: str | None) -> str:
    """The caller's own key, so that all their work has one owner; or else a new one."""
    return token if token and len(token) >= SHORTEST_KEY else new_key()


def required(token: str | None) -> str:
    if token is None:
        detail = (
            "this needs the header 'Authorization: Bearer TOKEN', with the token from POST /models"
        )
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    return token


def check_owner(library: Library, token: str | None, owner: str, thing: str) -> None:
    if library.owners.of(required(token)) != owner:
        raise HTTPException(403, f"this token does not own the {thing}")


def owned_model(library: Library, model_id: str, token: str | None) -> StoredModel:
    if model_id in built_in_models():
        copy = f'POST /models with {{"from": "{model_id}"}}'
        raise HTTPException(403, f"built-in models never change; make your own copy: {copy}")
    model = library.stored_model(model_id)
    if model.share:
        raise HTTPException(
            403, "a shared snapshot never changes; copy it, with 'from' in POST /models"
        )
    check_owner(library, token, model.owner, "model; you may copy it, with 'from' in POST /models")
    return model
