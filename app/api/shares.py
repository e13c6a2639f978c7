"""Links to share: a snapshot of the workspace, or the state of a lesson."""

from dataclasses import replace
from ipaddress import ip_address
from typing import Annotated, Any
from urllib.parse import quote

import segno
from fastapi import Body, Depends, HTTPException, Path, Query, Request, Response
from pydantic import Field

from cnncore import InputError

from .. import limits
from ..datasets import built_in_datasets
from ..library import Library, TheLibrary
from ..schema import Name
from ..settings import Settings
from .access import Token, check_owner, key_for_new_work
from .answers import Answer, Json
from .routing import api_router, example
from .scene import EXAMPLE_SAMPLE, Scene

router = api_router("Sharing")

ShareId = Annotated[str, Path(openapi_examples=example("the id from POST /shares"))]


class NewShare(Scene):
    model: Name | None = None
    """With an input, as for a trace."""
    view: str = Field("", max_length=2000)
    """How the workspace shows it: the query of its address."""
    page: str | None = Field(None, max_length=60_000, pattern=r"^/lessons([/?#][!-~]*)?$")
    """In place of a model: a lesson's address, from /lessons on."""


async def _as_sent(request: Request) -> Any:
    return await request.json()


@router.post("/shares", status_code=201)
def share(
    new: Annotated[
        NewShare,
        Body(examples=[{"model": "digits", **EXAMPLE_SAMPLE, "view": "layer=conv1&unit=0,5,5"}]),
    ],
    sent: Annotated[Any, Depends(_as_sent)],
    request: Request,
    library: TheLibrary,
    token: Token,
) -> Answer:
    """Store a snapshot that never changes, and give its `url` and `qr` code.

    Whoever opens it can look, and can copy its model, but gets no data set of yours.
    `reachable` is false when the server knows
    no address for itself that works on other computers.
    """
    if (new.model is None) == (new.page is None) or isinstance(sent.get("image"), bytes):
        raise InputError("give, as JSON, either 'model' with an input, or 'page'")
    _check_size(sent)
    key = key_for_new_work(token)
    owner = library.owners.of(key)
    if new.model:
        model = new.run(library, new.model).model
        content = {field: value for field, value in sent.items() if field != "step"}
        # The id of a user's data set would let the recipient read every example in it.
        if model.card.dataset not in built_in_datasets():
            model = replace(model, card=model.card.model_copy(update={"dataset": None}))
        if new.sample and new.sample.dataset not in built_in_datasets():
            content |= {"sample": None, "input": new.prepare(library, model)[0].values.tolist()}
            _check_size(content)
        name = (
            model.card.name
            if model.built_in
            else f"{model.card.name[:160]}, shared at step {model.step:,}"
        )
        share_id = library.shares.add(owner, name, content, model)
    else:
        share_id = library.shares.add(
            owner, str(new.page).partition("?")[0][:200], {"page": new.page}
        )
    return Answer({"id": share_id, **_link(request, f"s/{share_id}"), "token": key}, 201)


@router.get("/shares/{id}")
def get_share(id: ShareId, request: Request, library: TheLibrary) -> Answer:
    """What was shared, and its link. `model` is the snapshot's own, not the original."""
    return Answer({"id": id, **_link(request, f"s/{id}"), "content": _find(library, id)[1]})


@router.delete("/shares/{id}", status_code=204, response_class=Response)
def delete_share(id: ShareId, library: TheLibrary, token: Token) -> None:
    """Delete your link and its snapshot. Copies that others have taken stay theirs."""
    check_owner(library, token, _find(library, id)[0], "link")
    library.shares.delete(id)


@router.get("/invitation")
def invitation(
    request: Request,
    page: Annotated[str, Query(max_length=100, pattern=r"^(/lessons[/a-z-]*)?$")] = "",
) -> Answer:
    """The `url` and `qr` code that bring a class to this server, or to a lesson's `page` on it."""
    return Answer(_link(request, page.removeprefix("/")))


def _check_size(content: Json) -> None:
    limits.SHARE.check(len(str(content)), "the snapshot takes", "use a smaller input")


def _find(library: Library, share_id: str) -> tuple[str, Json]:
    if found := library.shares.find(share_id):
        return found
    raise HTTPException(404, "this shared link does not exist; its owner may have deleted it")


def _link(request: Request, path: str) -> Json:
    settings: Settings = request.app.state.settings
    base = str(settings.public_url or f"{request.url.scheme}://{request.url.netloc}").rstrip("/")
    host = (settings.public_url.host if settings.public_url else request.url.hostname) or ""
    # A fragment is never sent to a server, so the code stays out of every log on the way.
    fragment = f"#code={quote(settings.class_code, safe='')}" if settings.class_code else ""
    url = f"{base}/{path}{fragment}"
    picture = segno.make_qr(url, error="m").svg_data_uri(light="white", omitsize=True)
    return {
        "url": url,
        "qr": picture,
        "reachable": not _is_own_computer(host),
        "class_code": settings.class_code,
    }


def _is_own_computer(host: str) -> bool:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
