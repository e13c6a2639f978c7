"""Puts the application together."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import anyio
from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from . import api, class_code
from .api.triage import Triage
from .built_in import open_built_in_models
from .compression import compress
from .errors import install_error_handlers
from .guards import Guards
from .lessons import api as lessons_api
from .lessons import pages as lessons_pages
from .library import Library
from .pages import install_pages
from .request_log import RequestLog
from .settings import Settings
from .store.database import Database
from .workers import Workers, in_worker

DESCRIPTION = """
Every number on the page is one call away.

Arrays are channel-first with no batch axis, and a request gives them as nested lists. An answer gives
a **tensor**, `{"shape", "values"}`. With `"encoding": "float32"` it is `{"shape", "dtype", "base64"}`
instead, and `"int8"` adds `"scale"`. A refusal is a 4xx whose `detail` says what would work.
"""


def create_app(settings: Settings) -> FastAPI:
    open_built_in_models(settings)
    database = Database(settings.data_dir)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # These matrices are too small to share out, and requests run side by side.
        threadpool_limits(1)
        gc.freeze()  # or every full collection stalls the class while it looks through our modules
        Workers.open(settings.workers, drawings=app.state.triage.light)
        async with anyio.create_task_group() as warm_up:
            warm_up.start_soon(in_worker, _import_jobs)
            yield
        database.close()

    app = FastAPI(
        title="convscope",
        version=version("convscope"),
        description=DESCRIPTION,
        root_path=settings.path_prefix,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.settings, app.state.library = settings, Library(database, settings)
    app.state.triage = Triage(create_app, settings)
    app.add_middleware(compress)
    app.add_middleware(class_code.require_class_code, settings)
    app.add_middleware(restore_prefix, settings.path_prefix)
    app.add_middleware(Guards, settings=settings)
    app.add_middleware(RequestLog)
    install_error_handlers(app)
    for router in [*api.ROUTERS, lessons_api.router]:
        app.include_router(router, prefix=api.PREFIX)
    app.include_router(class_code.router)
    app.include_router(lessons_pages.router)
    install_pages(app)

    @app.get("/healthz", tags=["Server"])
    async def health() -> dict[str, str]:
        """Answers once the server is ready."""
        return {"status": "ok"}

    return app


def restore_prefix(app: ASGIApp, prefix: str) -> ASGIApp:
    """A reverse proxy may strip the path prefix or keep it. Routing needs it kept."""

    async def prefixed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not f"{scope['path']}/".startswith(f"{prefix}/"):
            scope["path"] = prefix + scope["path"]
        await app(scope, receive, send)

    return prefixed


def _import_jobs() -> None:
    """Unpickling this makes a worker import the application, before anybody waits for it."""
