"""The server's tiles as files, for a region and a range of zooms. A rerun fills in the missing."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from math import ceil, degrees, floor, log2
from pathlib import Path
from urllib.parse import quote

import numpy as np

from worldgen.compute.progress import with_progress
from worldgen.core.errors import WorldgenError
from worldgen.core.files import atomic_write, discard, free_disk
from worldgen.core.limits import check_memory
from worldgen.core.version import VERSION
from worldgen.dataset import Dataset
from worldgen.export.formats import Tiles
from worldgen.export.framing import region_for
from worldgen.export.output import Description, save_json, writing
from worldgen.render.pyramid import LAT_LIMIT, SIDE, WHOLE_MAP, MapTile, Pyramid, map_place
from worldgen.sphere.geometry import to_lat_lon

MOST_TILES = 1_000_000
_TILE_BYTES = 140_000  # on land; a sea tile takes less
_USUAL_WIDTH = 2048  # pixels across the region, at the last zoom
_WORKING_BYTES = 500e6  # the layers, and the ground that the zoom keeps

Bounds = tuple[float, float, float, float]  # west, south, east, north; may pass 180 degrees


class TilePlan:
    """Which tiles are asked for, and which of them are still to be drawn."""

    def __init__(self, world: Dataset, request: Tiles) -> None:
        self.pyramid, self.layer = Pyramid(world), request.layer or "satellite"
        self._folder = request.path / self.layer
        self.listing_files = [request.path / f"{self.layer}{end}.json" for end in ("", "-2")]
        self.pyramid.title(self.layer, request.month)
        bounds = _bounds(world, request)
        across = (request.width or _USUAL_WIDTH) * 360 / (bounds[2] - bounds[0])
        usual = max(ceil(log2(across / SIDE)), 0)
        first, last = request.zooms or (0, min(usual, self.pyramid.finest_zoom))
        self.pyramid.check(MapTile(last, 0, 0))
        blocks = {z: _block(bounds, z) for z in range(first, last + 1)}
        count = sum(len(columns) * len(rows) for columns, rows in blocks.values())
        if count > MOST_TILES:
            raise WorldgenError(
                f"That is {count:,} tiles, and the limit is {MOST_TILES:,}. "
                "Choose lower --zooms, or a region with --lat, --lon and --size-km."
            )
        self.tiles = [tile for z, block in blocks.items() for tile in _in_squares(z, *block)]
        digest = hashlib.sha256(world.config.encode() + world["elevation"].tobytes()).hexdigest()
        self.source = {"version": VERSION, "world": digest[:16], "month": request.month}
        self._check_source()
        self.listings = self._listings(request, (first, last), bounds)
        self.missing = [tile for tile in self.tiles if not self.path(tile).is_file()]
        self._bytes = len(self.missing) * _TILE_BYTES
        self._check_room()

    def path(self, tile: MapTile) -> Path:
        return self._folder / str(tile.z) / str(tile.x) / f"{tile.y}.png"

    def size(self) -> str:
        """In words."""
        done, megabytes = len(self.tiles) - len(self.missing), ceil(self._bytes / 1e6)
        size = f"Tiles to draw: {len(self.missing):,}, about {megabytes:,} MB"
        return size + (f". There already: {done:,}" if done else "")

    def _check_room(self) -> None:
        if self._bytes > (free := free_disk(self._folder)):
            raise WorldgenError(
                f"{self.size()}. Only {free / 1e6:,.0f} MB is free. Choose lower --zooms."
            )

    def _listings(
        self, request: Tiles, zooms: tuple[int, int], bounds: Bounds
    ) -> dict[Path, Description]:
        """TileJSON promises tiles within its bounds at each of its zooms, so it lists no others.

        Bounds may not cross the date line, so a region that does has a listing for each side.
        """

        def is_drawn(z: int) -> bool:
            return all(self.path(tile).is_file() for tile in _in_squares(z, *_block(bounds, z)))

        first, last = zooms
        while first > 0 and is_drawn(first - 1):
            first -= 1
        while is_drawn(last + 1):
            last += 1
        west, south, east, north = bounds
        sides = [(max(west + turn, -180), min(east + turn, 180)) for turn in (0, 360, -360)]
        url = f"{request.url}/{quote(self.layer)}/{{z}}/{{x}}/{{y}}.png"
        return {
            path: self.pyramid.tile_json(
                self.layer, request.month, url, (first, last), (left, south, right, north)
            )
            for path, (left, right) in zip(
                self.listing_files, [side for side in sides if side[0] < side[1]], strict=False
            )
        }

    def _check_source(self) -> None:
        """Any tiles that are there must be of the same world."""
        listing = self.listing_files[0]
        if not (listing.exists() or self._folder.exists()):
            return
        with suppress(OSError, ValueError, LookupError, TypeError):
            if json.loads(listing.read_bytes())["worldgen"] == self.source:
                return
        raise WorldgenError(
            f"{self._folder} or its .json is not of this world, month and version of worldgen, and "
            "their tiles would be mixed. Remove both, or choose another folder."
        )


def export(world: Dataset, request: Tiles) -> list[Path]:
    check_memory(_WORKING_BYTES, "Drawing tiles", "Close other programs.")
    plan = TilePlan(world, request)
    # First, so that a run which is cut short has recorded which world its tiles show.
    with writing(list(plan.listings)) as partial:
        for path, listing in plan.listings.items():
            save_json(partial[path], listing | {"worldgen": plan.source})
    discard(plan.listing_files[len(plan.listings) :])

    def draw(tile: MapTile) -> None:
        picture = plan.pyramid.png(plan.layer, tile, request.month)
        with atomic_write(plan.path(tile)) as file:
            file.write_bytes(picture)

    with_progress(draw, plan.missing)
    return [*plan.listings, *map(plan.path, plan.tiles)]


def _bounds(world: Dataset, request: Tiles) -> Bounds:
    """What holds the square region that the other formats would show."""
    if not request.size_km:
        return WHOLE_MAP
    region = region_for(world, request, request.size_km, 64)
    lat, lon = to_lat_lon(region.points(*np.indices((65, 65))))
    south, north = max(float(lat.min()), -LAT_LIMIT), min(float(lat.max()), LAT_LIMIT)
    if south >= north:
        raise WorldgenError(f"Web Mercator ends at {LAT_LIMIT:.0f} degrees. Choose a lower --lat.")
    if abs(request.lat) + degrees(request.size_km / world.radius_km / 2) >= 90:
        return -180, south, 180, north
    middle = (request.lon + 180) % 360 - 180
    half = float(((lon - request.lon + 180) % 360).max()) - 180
    return middle - half, south, middle + half, north


def _block(bounds: Bounds, z: int) -> tuple[range, range]:
    """Columns, which may pass the date line, and rows."""
    (left, bottom), (right, top) = map_place(bounds[1], bounds[0]), map_place(bounds[3], bounds[2])
    count = 2**z
    columns = range(floor(left * count), ceil(right * count))[:count]
    return columns, range(max(floor(top * count), 0), min(ceil(bottom * count), count))


def _in_squares(z: int, columns: range, rows: range) -> Iterator[MapTile]:
    """Neighbours follow one another, while the zoom still holds the ground that they share."""
    for top in range(0, len(rows), 4):
        for x in columns:
            yield from (MapTile(z, x % 2**z, y) for y in rows[top : top + 4])
