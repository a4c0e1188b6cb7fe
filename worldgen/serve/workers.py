"""Compute responses on a few threads, with a bounded queue in front and a cache behind."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

from cachetools import LRUCache
from starlette.exceptions import HTTPException
from starlette.requests import Request

from worldgen.compute.threads import thread_count

CACHE_BYTES = 128 << 20
MAX_WAITING = 256  # a web map asks for a whole window of tiles at once
_MAX_THREADS = 8
_ENTRY_OVERHEAD_BYTES = 1000  # a cached response's key and bookkeeping


class Workers:
    """Everything but `compute` runs on the event loop, so nothing here needs a lock."""

    def __init__(self) -> None:
        threads = min(thread_count(), _MAX_THREADS)
        self._cache: LRUCache[Hashable, bytes] = LRUCache(CACHE_BYTES, getsizeof=_footprint)
        self._pool, self._slots = ThreadPoolExecutor(threads, "serve"), asyncio.Semaphore(threads)
        self._running: dict[Hashable, asyncio.Future[bytes]] = {}
        self._waiting = 0

    async def answer(self, request: Request, key: Hashable, compute: Callable[[], bytes]) -> bytes:
        """The cached response, or else `compute()`, which requests with one key share."""
        if key in self._cache:
            return self._cache[key]
        if self._waiting >= MAX_WAITING:
            raise HTTPException(503, "Too many requests are waiting.", {"Retry-After": "2"})
        self._waiting += 1
        try:
            async with self._slots:
                if key in self._cache:
                    return self._cache[key]
                if key not in self._running:
                    # A map that has panned on drops the requests that it no longer needs.
                    if await request.is_disconnected():
                        raise HTTPException(408, "The client has gone.")
                    return await self._run(key, compute)
                shared = self._running[key]
            return await shared
        finally:
            self._waiting -= 1

    async def _run(self, key: Hashable, compute: Callable[[], bytes]) -> bytes:
        self._running[key] = asyncio.wrap_future(self._pool.submit(compute))
        try:
            body = await self._running[key]
        finally:
            self._running.pop(key, None)
        if _footprint(body) <= self._cache.maxsize:
            self._cache[key] = body
        return body


def _footprint(body: bytes) -> int:
    return len(body) + _ENTRY_OVERHEAD_BYTES
