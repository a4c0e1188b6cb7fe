"""Declaring a stage of one's own."""

from collections.abc import Callable
from typing import Any

from worldgen.api.validation import public
from worldgen.core.stage import FieldsLike, Stage
from worldgen.core.stage import stage as declare


@public
def stage(
    *, reads: FieldsLike = (), writes: FieldsLike, stream: str = ""
) -> Callable[[Callable[..., Any]], Stage]:
    """Make a function into a stage, to give to `generate` or `run_batch` as `stages=[...]`.

    The function's arguments are filled by name: a field in `reads`, `grid`, `rng`, `noise`, or a
    key of `[planet]`. Any other argument needs a default, and becomes a config key. The function
    returns an array of the grid's shape, or a dict of them if it writes several fields.

    Parameters
    ----------
    reads : list of str or Field, optional
        The fields that the function takes.
    writes : list of str or Field
        The fields that it returns. A new field must be declared as a `Field`.
    stream : str, optional
        Seeds `rng` and `noise`, together with the world's seed. It is the function's name by
        default; give the old name to keep the random numbers of a stage that you rename.

    Returns
    -------
    callable
        The decorator.

    Examples
    --------
    >>> @worldgen.stage(reads=["elevation"], writes=["elevation"])
    ... def flatten(elevation, factor=0.5):
    ...     return factor * elevation
    """
    return declare(reads=reads, writes=writes, stream=stream)
