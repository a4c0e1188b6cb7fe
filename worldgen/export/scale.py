"""How much relief is exaggerated unless the user says."""

from worldgen.export.request import Request

_WHOLE_PLANET = 20.0
_KM_PER_EXAGGERATION = 250  # mountains of 5 km then stand a fiftieth as tall as the view is wide


def exaggeration_for(request: Request, size_km: float | None) -> float:
    if request.exaggeration is not None:
        return request.exaggeration
    return float(max(round(size_km / _KM_PER_EXAGGERATION), 1)) if size_km else _WHOLE_PLANET
