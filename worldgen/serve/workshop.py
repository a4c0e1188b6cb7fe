"""Makes the answers on a few threads, with a bounded queue before them and a cache behind."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

from cachetools import LRUCache
from starlette.exceptions import HTTPException
from starlette.requests import Request

from worldgen.compute.threads import thread_count

CACHE_BYTES = 128 << 20
MOST_WAITING = 256  # a web map asks for a whole window of tiles at once
_MOST_THREADS = 8


class Workshop:
    """All but `make` runs on the event loop, so nothing here needs a lock."""

    def __init__(self) -> None:
        threads = min(thread_count(), _MOST_THREADS)
        self._cache: LRUCache[Hashable, bytes] = LRUCache(CACHE_BYTES, getsizeof=_footprint)
        self._pool, self._turns = ThreadPoolExecutor(threads, "serve"), asyncio.Semaphore(threads)
        self._making: dict[Hashable, asyncio.Future[bytes]] = {}
        self._waiting = 0

    async def answer(self, request: Request, key: Hashable, make: Callable[[], bytes]) -> bytes:
        if key in self._cache:
            return self._cache[key]
        if self._waiting >= MOST_WAITING:
            raise HTTPException(503, "Too many requests are waiting.", {"Retry-After": "2"})
        self._waiting += 1
        try:
            async with self._turns:
                if key in self._cache:
                    return self._cache[key]
                if key not in self._making:
                    # A map that has panned on drops the requests that it no longer needs.
                    if await request.is_disconnected():
                        raise HTTPException(408, "The request was given up.")
                    return await self._made(key, make)
            return await self._making[key]
        finally:
            self._waiting -= 1

    async def _made(self, key: Hashable, make: Callable[[], bytes]) -> bytes:
        self._making[key] = asyncio.get_running_loop().run_in_executor(self._pool, make)
        try:
            made = await self._making[key]
        finally:
            self._making.pop(key, None)
        if _footprint(made) <= self._cache.maxsize:
            self._cache[key] = made
        return made


def _footprint(answer: bytes) -> int:
    return len(answer) + 1000  # with its key and its bookkeeping
