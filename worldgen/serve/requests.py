"""Values from a request's address. A bad one is answered with status 400 and the reason."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from worldgen.compute.arrays import Points
from worldgen.core.fields.climate import MONTHS
from worldgen.sphere.geometry import from_lat_lon

# For every answer. The next world to be served may have the same address.
HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}


def number(request: Request, name: str) -> int:
    """From the path, or else from the query."""
    text = request.path_params.get(name, request.query_params.get(name, ""))
    try:
        return int(text)
    except ValueError:
        raise HTTPException(400, f"{name} is {text!r:.40}. Give a whole number.") from None


def month_of(request: Request) -> int | None:
    if "month" not in request.query_params:
        return None
    if not 1 <= (month := number(request, "month")) <= MONTHS:
        raise HTTPException(400, f"Choose a month from 1 to {MONTHS}.")
    return month


def place_of(request: Request, name: str) -> Points:
    text = request.query_params.get(name, "")
    try:
        lat, lon = map(float, text.split(","))
        if abs(lat) <= 90 and abs(lon) <= 360:
            return from_lat_lon(lat, lon)
    except ValueError:
        pass
    raise HTTPException(400, f"{name} is {text!r:.40}. Give LAT,LON in degrees.")
