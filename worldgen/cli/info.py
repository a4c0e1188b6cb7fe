import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from worldgen.cli.one_place import place_report
from worldgen.cli.options import WorldFile
from worldgen.cli.places import AsJson, Miles, PlacesFile, plain_position, position, with_people
from worldgen.cli.progress import counted
from worldgen.cli.slim import with_world
from worldgen.core.errors import WorldgenError

_SHOWN = 5  # of each kind of place; --json has more
_CLIMATES = ("tropical", "arid", "temperate", "continental", "polar")

Entry = dict[str, Any]


def command(
    world: WorldFile,
    as_json: AsJson = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print every name, as a file for `map --places`.")
    ] = False,
    towns: Annotated[bool, typer.Option("--towns", help="List towns and realms too.")] = False,
    lat: Annotated[float | None, typer.Option(metavar="D", help="Tell of one place.")] = None,
    lon: Annotated[float | None, typer.Option(metavar="D", help="Its longitude.")] = None,
    places: PlacesFile = None,
    miles: Miles = False,
) -> None:
    """Show a world's gazetteer, or with --lat and --lon all that is known of one place."""
    if as_json and as_csv:
        raise WorldgenError("--json and --csv are two forms of output. Choose one.")
    if lat is None and lon is None:
        if miles:
            raise WorldgenError("--miles is for one place. Give --lat and --lon.")
        if places and not towns:
            raise WorldgenError("--places needs --towns, or one place with --lat and --lon.")
        typer.echo(
            _names(world, towns, places) if as_csv else _gazetteer(world, towns, places, as_json)
        )
    elif lat is None or lon is None or as_csv:
        raise WorldgenError("One place takes both --lat and --lon, and has no --csv.")
    else:
        typer.echo(place_report(world, lat, lon, places, miles=miles, as_json=as_json))


def _names(world: Path, towns: bool, places: Path | None) -> str:
    from worldgen.gazetteer import Gazetteer
    from worldgen.gazetteer.places_file import places_text

    if not towns:
        return with_world(world, lambda stored: places_text(Gazetteer(stored))).rstrip()
    from worldgen.people.routes import named_places

    return with_people(world, places, lambda people: places_text(named_places(people))).rstrip()


def _gazetteer(world: Path, towns: bool, places: Path | None, as_json: bool) -> str:
    from worldgen.gazetteer.listing import FIELDS_LISTED, listing

    if towns:
        from worldgen.people.listing import listing_with_people

        report = with_people(world, places, listing_with_people)
    else:
        report = with_world(world, listing, FIELDS_LISTED)
    return json.dumps(report, indent=2) if as_json else "\n\n".join(_sections(report))


def _sections(report: Entry) -> Iterator[str]:
    yield _overview(report)
    if report["craters"]:
        yield _table("Largest craters", [_crater(crater) for crater in report["craters"]])
    if report["is_barren"]:
        yield _table("Young plains", [_expanse(plain) for plain in report["young_plains"]])
        yield _table("Mountain ranges", [_expanse(chain) for chain in report["ranges"]])
        return
    yield _table("Oceans", [_expanse(ocean) for ocean in report["oceans"]])
    if not report["land_masses"]:
        return
    yield _table("Seas", [_expanse(sea) for sea in report["seas"]])
    yield _table("Land masses", [_land_mass(mass) for mass in report["land_masses"]])
    yield _table("Mountain ranges", [_expanse(chain) for chain in report["ranges"]])
    yield _table("Deserts", [_expanse(desert) for desert in report["deserts"]])
    yield _table("Longest rivers", [_river(river) for river in report["longest_rivers"]])
    yield _table("Largest rivers", [_river(river) for river in report["largest_rivers"]])
    yield _table("Largest lakes", [_lake(lake) for lake in report["largest_lakes"]])
    if "towns" in report:
        yield _table("Largest towns", [_town(town) for town in report["towns"]])
        yield _table("Largest realms", [_realm(realm) for realm in report["realms"]])
    climates = {name: report["statistics"][f"{name}_percent"] for name in _CLIMATES}
    yield _shares("Climates", climates)
    yield _shares("Biomes", report["biome_percent"])


def _overview(report: Entry) -> str:
    figures, water = report["statistics"], report["water_km3_a_year"]
    counts = [counted(figures[f"{kind}s"], kind) for kind in ("continent", "island")]
    facts = {
        "Land": f"{figures['land_percent']:.1f}% of the surface: {' and '.join(counts)}",
        "Highest peak": _extreme(report["highest_peak"]),
        "Deepest trench": _extreme(report["deepest_trench"]),
        "Temperature": f"{figures['mean_temperature_c']:.1f} C over the whole surface",
        "Rain on land": f"{figures['land_precipitation_mm']:,.0f} mm a year",
        "Runoff": f"{water['runoff']:,.0f} km3 a year, of which "
        f"{water['reaches_sea']:,.0f} reach the sea",
        "Closed basins": f"{figures['closed_basin_percent']:.1f}% of the land",
    }
    if "albedo" in figures:  # worlds of format 1 lack these
        facts["Climate"] = (
            "albedo {albedo:.2f}, {sea_ice_percent:.0f}% of the sea under ice, "
            "{global_precipitation_mm:,.0f} mm of rain a year"
        ).format(**figures)
        facts["Residuals"] = (
            "{energy_residual_w_m2:+.2f} W/m2 of energy, {water_residual_percent:+.2f}% of water"
        ).format(**figures)
    if "towns" in report:
        facts["People"] = (
            "{population_millions:,.0f} million, {towns:,} towns and {realms} realms".format(
                **figures
            )
        )
    if report["is_barren"]:
        facts = {name: facts[name] for name in ("Highest peak", "Temperature")}
        facts["Albedo"] = f"{figures['albedo']:.2f}"
    if report["warning"]:
        facts["Warning"] = report["warning"]
    title = "Seed {seed}, resolution {resolution}, radius {radius_km:,.0f} km".format(**report)
    return "\n".join([title, *(f"  {name:<16}{fact}" for name, fact in facts.items())])


def _expanse(place: Entry) -> Entry:
    return {"name": place["name"], "area, km2": place["area_km2"], "middle": position(place)}


def _crater(crater: Entry) -> Entry:
    return {
        "name": crater["name"],
        "diameter, km": crater["diameter_km"],
        "age, Myr": 1000 * crater["age_gyr"],
        "middle": position(crater),
    }


def _land_mass(mass: Entry) -> Entry:
    return {
        "name": mass["name"],
        "kind": mass["kind"],
        "area, km2": mass["area_km2"],
        "highest, m": mass["highest_m"],
        "middle": position(mass),
    }


def _river(river: Entry) -> Entry:
    return {
        "name": river["name"],
        "length, km": river["length_km"],
        "flow, m3/s": river["discharge_m3_s"],
        "basin, km2": river["basin_km2"],
        "mouth": position(river["mouth"]),
        "ends in": river["ends_in"].replace("_", " "),
    }


def _lake(lake: Entry) -> Entry:
    return {
        "name": lake["name"],
        "kind": lake["kind"],
        "area, km2": lake["area_km2"],
        "level, m": lake["level_m"],
        "depth, m": lake["depth_m"],
        "km3": lake["volume_km3"],
        "middle": position(lake),
    }


def _town(town: Entry) -> Entry:
    return {key: town[key] for key in ("name", "kind", "population", "reason")} | {
        "at": position(town)
    }


def _realm(realm: Entry) -> Entry:
    return {key: realm[key] for key in ("name", "capital", "population")} | {
        "area, km2": realm["area_km2"]
    }


def _table(title: str, rows: Sequence[Entry]) -> str:
    if not rows:
        return f"{title}\n  none"
    columns = []
    for heading, first in rows[0].items():
        is_text = isinstance(first, str)
        cells = [
            heading,
            *(format(row[heading], "" if is_text else ",.0f") for row in rows[:_SHOWN]),
        ]
        width = max(map(len, cells))
        columns.append([cell.ljust(width) if is_text else cell.rjust(width) for cell in cells])
    lines = ("  ".join(["", *cells]).rstrip() for cells in zip(*columns, strict=True))
    return "\n".join([title, *lines])


def _shares(title: str, percents: dict[str, float]) -> str:
    ranked = sorted(percents.items(), key=lambda item: -item[1])
    lines = [f"  {share:5.1f}  {name.replace('_', ' ')}" for name, share in ranked if share >= 0.05]
    return "\n".join([f"{title}, % of the land", *lines])


def _extreme(extreme: Entry | None) -> str:
    if not extreme:
        return "none"
    where = f"{extreme['elevation_m']:,.0f} m at {plain_position(extreme)}"
    return f"{where}: {extreme['name']}" if extreme["name"] else where
