"""The HTML pages and their static files."""

from functools import cache
from pathlib import Path

import fastapi_offline
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates

router = APIRouter(include_in_schema=False)


def _assets(name: str) -> Path:
    """A wheel holds the folder inside this package; a checkout holds it beside."""
    inside = Path(__file__).parent / name
    return inside if inside.is_dir() else inside.parent.parent / name


STATIC = _assets("static")
templates = Jinja2Templates(_assets("templates"))


def render(request: Request, template: str, **context: object) -> Response:
    context["root"] = request.app.state.settings.path_prefix
    return templates.TemplateResponse(request, template, context)


@cache
def _modules(*folders: str) -> list[str]:
    """Naming every module up front saves the browser a round trip for each level of imports."""
    files = (file for folder in folders for file in (STATIC / "js" / folder).rglob("*.js"))
    return sorted(file.relative_to(STATIC).as_posix() for file in files)


@router.get("/")
def workspace(request: Request) -> Response:
    return render(request, "workspace.html", modules=_modules("lib", "figures", "workspace"))


@router.get("/docs")
def api_docs(request: Request) -> Response:
    return render(request, "docs.html")


def install_pages(app: FastAPI) -> None:
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/swagger", StaticFiles(directory=Path(fastapi_offline.__file__).parent / "static"))
