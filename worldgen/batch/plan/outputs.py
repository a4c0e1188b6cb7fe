"""What a batch writes for each world: the fields, the pictures and the exports."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from worldgen import store
from worldgen.batch.plan.values import listed
from worldgen.climate.refine import MONTHLY
from worldgen.config.settings import Setting, tidy_key
from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.fields import CELLS, FIELDS, Field, mappable
from worldgen.core.fields.climate import MONTHLY_SOURCES
from worldgen.core.fields.imported import RAIN_FACTOR, SOURCES, STEP_CHANGE
from worldgen.core.layers import ANTIQUE, HEIGHT_LAYERS, LAYERS
from worldgen.core.text import read_number, tidy_name
from worldgen.dataset import Dataset, field_table, stored_fields
from worldgen.export.formats import GeoTiff, check_export
from worldgen.export.request import Drawn, Request
from worldgen.people.food import Inhabited

WORLD_FILE, THUMBNAIL = "world.h5", "thumbnail.jpg"

_THUMBNAIL_WIDTH = 480
# Without these a file would not be a world, or could not be built again.
_ALWAYS_KEPT = (
    *("lat", "lon", "cell_area", "elevation", "gazetteer"),
    *(field.name for field in (*SOURCES, STEP_CHANGE, RAIN_FACTOR)),
)


@dataclass(frozen=True)
class Outputs:
    """None stands for what `generate` writes."""

    fields: tuple[str, ...] | None = None
    images: bool = True
    maps: tuple[str, ...] | None = None
    globes: tuple[str, ...] | None = None
    image_width: int | None = None
    exports: tuple[Request, ...] = ()
    people: bool = False  # whether to work out their statistics

    def save(self, world: Dataset, folder: Path) -> None:
        fields, wanted = stored_fields(world), self.fields
        kept = {name: fields[name] for name in fields if wanted is None or name in wanted}
        store.save(
            Dataset(world.config, kept, user_fields=field_table(world).values()),
            folder / WORLD_FILE,
        )

    def draw_and_export(self, world: Dataset, folder: Path) -> None:
        """From the whole world, whichever fields are kept."""
        world = Inhabited(
            world.config, stored_fields(world), world.version, field_table(world).values()
        )
        if self.images:
            self._draw(world, folder)
        for request in self.exports:
            replace(request, path=folder / request.path).write(world)

    def _draw(self, world: Dataset, folder: Path) -> None:
        from worldgen.compute.sharing import sharing
        from worldgen.render import draw_globe, draw_map
        from worldgen.render.output.files import save_picture

        width, first = self.image_width, None
        kinds: list[tuple[str, Any, Any, Any]] = [
            ("map", draw_map, self.maps, {"width": width} if width else {}),
            ("globe", draw_globe, self.globes, {"size": width // 2} if width else {}),
        ]
        with sharing():
            for kind, render, layers, size in kinds:
                for layer in [()] if layers is None else [(name,) for name in layers]:
                    picture = render(world, *layer, **size)
                    save_picture(picture, folder / f"{'-'.join([kind, *layer])}.png")
                    first = first or picture
            if self.maps is None:  # natural colour shows a change of climate, and relief does not
                first = draw_map(world, "satellite", width=_THUMBNAIL_WIDTH)
        if first:
            first.thumbnail((_THUMBNAIL_WIDTH, _THUMBNAIL_WIDTH // 2))
            save_picture(first.convert("RGB"), folder / THUMBNAIL)

    def pictures(self) -> list[str]:
        """The names of each world's pictures, besides the thumbnail."""
        kinds = {"map": self.maps, "globe": self.globes} if self.images else {}
        return [
            f"{kind}{suffix}.png"
            for kind, layers in kinds.items()
            for suffix in ([""] if layers is None else [f"-{layer}" for layer in layers])
        ]


def read_fields(setting: Setting, available: Mapping[str, Field]) -> tuple[str, ...]:
    """The stored fields behind those that are asked for."""
    kept = set(_ALWAYS_KEPT)
    for name in _names(setting, "field", available):
        if "month" in available[name].dims and name in MONTHLY:
            kept.update(field.name for field in MONTHLY_SOURCES)
        elif any(each.field == available[name] for each in Inhabited.on_request):
            kept.update(available)  # it is worked out from most of the others
        elif name.startswith("river_"):
            kept.update(other for other in available if other.startswith("river_"))
        else:
            kept.add(name)
    return tuple(sorted(kept))


def read_layers(
    setting: Setting, available: Mapping[str, Field], *, flat: bool = False
) -> tuple[str, ...]:
    """`flat` says that they are for maps."""
    named = [name for name, kind in LAYERS.items() if kind.needs in available]
    named += [ANTIQUE] if flat else []
    for name in _names(setting, "layer", [*named, *LAYERS, *FIELDS, *available]):
        if name in LAYERS and name not in named:
            raise setting.error(f"These worlds have no {name}. Choose from: {', '.join(named)}.")
    drawable = [name for name in available if available[name].dims in (CELLS, ("month", *CELLS))]
    return tuple(_names(setting, "layer", [*named, *drawable]))


def read_exports(
    setting: Setting, available: Mapping[str, Field], home: Path
) -> tuple[Request, ...]:
    """Each export is a format's name, or a table with `format` and its options."""
    requests, used = [], Counter[Path]()
    for entry in listed(setting):
        table = entry if isinstance(entry, Mapping) else {"format": entry}
        options = {tidy_key(key): _number_if_any(value) for key, value in table.items()}
        for file in options.keys() & {"texture", "places"}:
            options[file] = (home / str(options[file])).resolve()
        try:
            request = check_export(options.pop("format", ""), options)
        except WorldgenError as error:
            raise setting.error(f"In {setting.key}: {error}") from None
        layer = request.layer if isinstance(request, Drawn) else None
        if layer and HEIGHT_LAYERS.get(layer) != request.format:
            read_layers(setting._replace(value=layer), available)
        if isinstance(request, GeoTiff):
            _names(setting._replace(value=request.field), "field", mappable(available.values()))
        used[request.path] += 1
        suffix = f"-{used[request.path]}" if used[request.path] > 1 else ""
        requests.append(replace(request, path=request.path.with_stem(request.path.stem + suffix)))
    return tuple(requests)


def _number_if_any(value: Any) -> Any:
    try:
        return read_number(value) if isinstance(value, str) else value
    except ValueError:
        return value


def _names(setting: Setting, kind: str, choices: Collection[str]) -> list[str]:
    names = list(map(tidy_name, listed(setting)))
    for name in names:
        if name not in choices:
            raise setting.error(str(unknown(kind, name, dict.fromkeys(choices))))
    return list(dict.fromkeys(names))
