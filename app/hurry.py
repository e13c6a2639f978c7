"""Answer small requests on the event loop itself.

Handing a millisecond's work to a thread and back makes it half as slow again, which a whole class
drawing at once cannot afford. So a route may start in a hurry. Whatever then turns out to be slow
says so before it begins, and the route starts over in a thread.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from anyio import to_thread

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_in_a_hurry = ContextVar("in_a_hurry", default=False)


class _NoTime(BaseException):
    """Not an Exception, so that no handler on its way mistakes it for a failure."""


def take_time() -> None:
    """Call this ahead of work that may take more than a few milliseconds."""
    if _in_a_hurry.get():
        raise _NoTime


def hurried(route: Callable[Parameters, Result]) -> Callable[Parameters, Awaitable[Result]]:
    """For a route that changes nothing, since it may be started twice."""

    @wraps(route)
    async def attempt(*arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        await asyncio.sleep(0)  # lets new requests join the queue, where they take turns
        token = _in_a_hurry.set(True)
        try:
            return route(*arguments, **options)
        except _NoTime:
            pass
        finally:
            _in_a_hurry.reset(token)
        return await to_thread.run_sync(partial(route, *arguments, **options))

    return attempt
