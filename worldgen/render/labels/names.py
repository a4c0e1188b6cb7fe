"""Names on a map, set as a cartographer would."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image
from scipy.ndimage import binary_dilation

from worldgen.compute.arrays import Array
from worldgen.compute.sharing import shared
from worldgen.core.errors import WorldgenWarning
from worldgen.dataset import Dataset
from worldgen.gazetteer import Feature, Gazetteer, natural_features
from worldgen.gazetteer.feature import SETTLEMENTS
from worldgen.gazetteer.places_file import Place
from worldgen.gazetteer.renaming import renamed
from worldgen.render.colour import colour_code
from worldgen.render.labels.local import with_local
from worldgen.render.labels.sheet import Sheet
from worldgen.render.labels.styles import ON_DARK, ON_LIGHT, STYLES, InkChoice, Inks
from worldgen.render.labels.subjects import MOST_ENLARGEMENT, Finder, Subject
from worldgen.render.labels.typesetter import Label, Typesetter
from worldgen.sphere.grid import Grid

_DARK = 116  # of 255: the grey below which a picture takes light letters
_RIVER_ENLARGEMENT = 2.5  # how much longer a projection is taken to make a river, at most
_NAMES_SHOWN = 5  # in a warning
_HALO_TINT = 0.4
_BUSY, _HALO_OPACITIES = (5, 24), (0.25, 0.8)  # by the spread of the greys under a name


def set_names(
    sheet: Sheet,
    pictorial: bool,
    invented: bool,
    places: Sequence[Place],
    others: Sequence[Feature] = (),
) -> list[Label]:
    """The user's places, and with `invented` the names that the world has of its own.

    `others` are features that are named in any case.
    """
    world, finder, look = sheet.survey.world, Finder(sheet), sheet.survey.look
    features = list[Feature]()
    if invented or places:
        # A user may rename any feature, and a close-up's own names must differ from all.
        is_close = sheet.survey.surface.has_own_features
        if places or is_close:
            features = [*natural_features(world)]
        else:
            features = _large_features(world, sheet.em * look.pixel)
        features = with_local(features, finder) if is_close else features
        features = renamed(features, places, Grid(world.resolution).spacing, keep_others=invented)
    subjects = list(finder.subjects([*others, *features]))
    labels = Typesetter(sheet, pictorial).labels(subjects)
    written = {label.feature for label in labels if label.outline.size}
    missed = [each.feature for each in subjects if each.feature not in written]
    if left_out := [feature.name for feature in missed if feature.is_users]:
        warnings.warn(
            f"The map has no room for {len(left_out)} of your names, such as {left_out[0]!r}. "
            "Make it wider, or show less ground.",
            WorldgenWarning,
            stacklevel=2,
        )
    _warn_of_towns_in_water(sheet, subjects)
    return labels


def _warn_of_towns_in_water(sheet: Sheet, subjects: list[Subject]) -> None:
    """A port may lie just off the drawn shore, so any land under its sign will do."""
    towns = [
        each for each in subjects if each.feature.is_users and each.feature.kind in SETTLEMENTS
    ]
    is_ashore = binary_dilation(sheet.is_land & ~sheet.is_lake, iterations=2)
    cells = sheet.cells(np.array([town.place for town in towns], complex))
    if wet := [towns[k].feature.name for k in np.flatnonzero(~is_ashore.flat[cells])]:
        shown = ", ".join(map(repr, wet[:_NAMES_SHOWN])) + " and others" * (len(wet) > _NAMES_SHOWN)
        warnings.warn(
            f"The sea or a lake covers {len(wet)} of your towns: {shown}. Check their lat and lon.",
            WorldgenWarning,
            stacklevel=3,
        )


def inks_on(picture: Image.Image, corner: tuple[int, int]) -> InkChoice:
    """Dark letters on a light picture, and light on a dark one. A busier one needs more halo."""

    def inks(outline: Array) -> Inks:
        colours = colours_under(outline, picture, corner)
        greys = colours @ [0.3, 0.59, 0.11]
        opacity = float(np.interp(greys.std(), _BUSY, _HALO_OPACITIES))
        if greys.mean() < _DARK:
            return ON_DARK._replace(halo_opacity=opacity)
        # A tint of the ground's own hue is less obtrusive than white.
        halo = colour_code(255 - (255 - colours.mean(axis=0)) * _HALO_TINT)
        return ON_LIGHT._replace(halo=halo, halo_opacity=opacity)

    return inks


def colours_under(outline: Array, picture: Image.Image, corner: tuple[int, int]) -> Array:
    """Red, green and blue at some places round an outline and across it, `(count, 3)`."""
    places = np.linspace(outline, outline[::-1], 5)[:3].ravel() + complex(*corner)
    x = places.real.clip(0, picture.width - 1).astype(int).tolist()
    y = places.imag.clip(0, picture.height - 1).astype(int).tolist()
    pixels: Any = picture.load()
    return np.array([pixels[at] for at in zip(x, y, strict=True)])[:, :3]


@shared
def _large_features(world: Dataset, em: float) -> list[Feature]:
    """At least those that are large enough for letters of `em` radians."""

    def may_show(feature: Feature) -> bool:
        enlargement = _RIVER_ENLARGEMENT if feature.kind == "river" else MOST_ENLARGEMENT
        return enlargement * feature.size >= STYLES[feature.kind].least * em

    return list(Gazetteer(world).where(may_show))
