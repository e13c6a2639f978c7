"""Checks on every request, and the security headers on every answer."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import limits
from .errors import refusal
from .settings import Settings

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "media-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors "
)


class Guards:
    """Keeps other web sites from using a visitor's browser to reach this server.

    A foreign Host is how DNS rebinding looks from here, and a foreign Origin is a forged request.
    """

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        ancestors = settings.embed_origins.replace(",", " ").split() or ["'none'"]
        self.policy = CONTENT_SECURITY_POLICY + " ".join(each.rstrip("/") for each in ancestors)
        public = urlsplit(str(settings.public_url or ""))
        self.public_host = public.hostname
        self.public_origin = f"{public.scheme}://{public.netloc}" if public.hostname else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = self.policy
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
                # Always revalidate, or a browser would keep old modules after an upgrade.
                # The icon is the exception: browsers fetch it again whenever the address changes.
                is_icon = scope["path"].endswith("/static/icon.svg")
                headers.setdefault("Cache-Control", "max-age=86400" if is_icon else "no-cache")
            await send(message)

        limit = limits.UPLOAD if scope["path"].endswith("/import") else limits.BODY
        handler = self._refusal(scope["method"], Headers(scope=scope), limit) or self.app
        await handler(scope, _limit_body(receive, limit), send_with_headers)

    def _refusal(self, method: str, headers: Headers, limit: limits.Limit) -> Response | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        remedy = "set CONVSCOPE_PUBLIC_URL to the address that people use"
        if not self._is_known(host):
            return refusal(400, f"Host {host[:100]!r} is not localhost or an IP address; {remedy}")
        own_origins = (None, f"http://{host}", f"https://{host}", self.public_origin)
        if method not in ("GET", "HEAD", "OPTIONS") and origin not in own_origins:
            return refusal(
                403, f"Origin {str(origin)[:100]!r} is another site; if it is ours, {remedy}"
            )
        if int(headers.get("content-length", 0)) > limit.most:
            return refusal(413, _too_large(limit))
        return None

    def _is_known(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", self.public_host) or bool(ip_address(name))
        except ValueError:
            return False


def _too_large(limit: limits.Limit) -> str:
    return limit.refusal("the request's body is too large", "send less at a time")


def _limit_body(receive: Receive, limit: limits.Limit) -> Receive:
    """A chunked body declares no length. FastAPI's own limit would refuse it in plain text."""
    received = 0

    async def limited() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit.most:
            raise HTTPException(413, _too_large(limit))
        return message

    return limited
