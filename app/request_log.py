"""A line a minute for the operator. Routes are logged by pattern, since an id lets one look."""

import logging
from collections import Counter
from statistics import quantiles
from time import monotonic

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .fairness import VISITOR_COOKIE, visitor

SECONDS_PER_LINE = 60

log = logging.getLogger("convscope")


class RequestLog:
    """Also notes who the visitor is, for the lanes."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.since, self.waits = monotonic(), list[float]()
        self.visitors, self.refusals = set[str](), Counter[str]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].endswith("/healthz"):
            await self.app(scope, receive, send)
            return
        started, request = monotonic(), Request(scope)
        visitor.set(
            request.cookies.get(VISITOR_COOKIE, "")[:64] or (scope.get("client") or [""])[0]
        )

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._note(scope, message["status"], monotonic() - started)
            await send(message)

        await self.app(scope, receive, noting)

    def _note(self, scope: Scope, status: int, wait: float) -> None:
        route = f"{scope['method']} {getattr(scope.get('route'), 'path', '(no route)')}"
        log.debug("%d %s in %.1f ms", status, route, 1000 * wait)
        self.waits.append(wait)
        self.visitors.add(visitor.get())
        if status >= 400:
            self.refusals[f"{status} {route}"] += 1
        if monotonic() - self.since < SECONDS_PER_LINE or len(self.waits) < 2:
            return
        refused = ", ".join(f"{count} × {what}" for what, count in self.refusals.most_common(5))
        log.log(
            logging.WARNING
            if any(what.startswith("5") for what in self.refusals)
            else logging.INFO,
            "%d requests from %d visitors in %.0f s, 95%% begun within %.0f ms; refused: %s",
            *(len(self.waits), len(self.visitors), monotonic() - self.since),
            *(1000 * quantiles(self.waits, n=20, method="inclusive")[-1], refused or "none"),
        )
        self._start_afresh()
