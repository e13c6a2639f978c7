"""Import and export models as ONNX. Only workers load the onnx package."""

from typing import Annotated

from anyio import to_thread
from fastapi import Query, Request, Response

from cnncore import Network

from ..library import TheLibrary
from ..model import Card
from ..workers import in_worker
from .access import Token
from .answers import Answer
from .models import created
from .routing import ANY_FILE, ModelId, api_router

router = api_router("Models")


@router.post(
    "/models/import", status_code=201, openapi_extra={"requestBody": {"content": ANY_FILE}}
)
async def import_onnx(
    request: Request,
    library: TheLibrary,
    token: Token,
    name: Annotated[str | None, Query(max_length=200, description="If the file gives none")] = None,
) -> Answer:
    """The body is an ONNX file, which becomes ordinary layers. It answers as POST /models does.

    `input_shape` is channel-first even where the file's is not.
    """
    card, network = await in_worker(_import, await request.body(), name)
    return await to_thread.run_sync(created, library, token, card, network)


@router.get("/models/{id}/export", response_class=Response, responses={200: {"content": ANY_FILE}})
async def export_onnx(
    id: ModelId,
    library: TheLibrary,
    step: Annotated[int | None, Query(ge=0, description="An earlier training step")] = None,
) -> Response:
    """The model as an ONNX file, with its classes and preparation in the metadata."""
    model = await to_thread.run_sync(library.model, id, step)
    file = await in_worker(_export, model.card, model.network)
    headers = {"Content-Disposition": f'attachment; filename="{model.id}.onnx"'}
    return Response(file, media_type="application/octet-stream", headers=headers)


def _import(file: bytes, name: str | None) -> tuple[Card, Network]:
    from ..exchange.importing import import_model

    return import_model(file, name)


def _export(card: Card, network: Network) -> bytes:
    from ..exchange.exporting import export_model

    return export_model(card, network)
