"""Share the server between visitors, and say "busy" rather than keep anyone waiting long.

A class may come from one IP address, so a visitor is a random cookie that the pages set. Scripts
have none, and count as one visitor for each address.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic
from weakref import WeakValueDictionary

from fastapi import HTTPException

VISITOR_COOKIE = "convscope_visitor"

visitor: ContextVar[str] = ContextVar("visitor", default="")


def busy(cause: str = "the server is busy") -> HTTPException:
    return HTTPException(503, f"{cause}; try again in a moment", {"Retry-After": "2"})


async def _take(places: asyncio.Semaphore, deadline: float) -> None:
    try:
        # A timer costs more than the rest of a turn, and is needed only for waiting.
        async with asyncio.timeout(deadline - monotonic() if places.locked() else None):
            await places.acquire()
    except TimeoutError:
        raise busy() from None


class Lane:
    """A queue with a few places. A visitor's further requests wait behind their own, not others'.

    Work that outlasts `longest_turn` seconds goes on, but lets the next in line start beside it.
    """

    def __init__(
        self,
        places: int,
        per_visitor: int,
        most_waiting: int,
        patience: float,
        longest_turn: float = inf,
    ) -> None:
        self.per_visitor, self.most_waiting = per_visitor, most_waiting
        self.patience, self.longest_turn = patience, longest_turn
        self._places = asyncio.Semaphore(places)
        self._own_places: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._present: Counter[str] = Counter()
        self._total = 0

    @property
    def visitors(self) -> int:
        return len(self._present)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        name = visitor.get()
        # When the lane is full, those who hardly use it still get in, up to twice its length.
        if self._total >= self.most_waiting * (1 if self._present[name] >= self.per_visitor else 2):
            raise busy()
        own = self._own_places.get(name)
        if own is None:
            own = self._own_places[name] = asyncio.Semaphore(self.per_visitor)
        self._present[name] += 1
        self._total += 1
        try:
            with ExitStack() as own_place, ExitStack() as shared_place:
                deadline = monotonic() + self.patience
                for hold, places in ((own_place, own), (shared_place, self._places)):
                    await _take(places, deadline)
                    hold.callback(places.release)
                if self.longest_turn < inf:
                    timer = asyncio.get_running_loop().call_later(
                        self.longest_turn, shared_place.close
                    )
                    own_place.callback(timer.cancel)
                yield
        finally:
            self._total -= 1
            self._present[name] -= 1
            if not self._present[name]:
                del self._present[name]
