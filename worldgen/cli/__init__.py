"""The `worldgen` command: one module for each subcommand, and the only code that prints.

A subcommand imports its machinery when it runs, so that `--help` and mistakes are answered at once.
"""

import gc
import sys
from collections.abc import Iterable
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from worldgen.cli.progress import plain_warnings
from worldgen.core.errors import WorldgenError
from worldgen.core.files import guarding_inputs
from worldgen.core.process import tune_process
from worldgen.core.version import VERSION

COMMANDS = (
    *("generate", "config", "info", "route", "map", "globe"),
    *("view", "serve", "studio", "atlas", "export", "batch"),
)


def make_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name in commands:
        module = import_module(f"{__name__}.{name}")
        settings = getattr(module, "CONTEXT_SETTINGS", None)
        app.command(name, context_settings=settings)(module.command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"worldgen {VERSION}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Generate planets: plates, mountains, seas, winds, rain and rivers."""


def main() -> None:
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe or a file would get a code page, which lacks most of Unicode.
        if isinstance(stream, TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        run(sys.argv[1:])
    finally:
        gc.freeze()  # spares the exit a sweep over every module


def run(arguments: list[str]) -> None:
    # Declaring the other commands' options would add a tenth of a second.
    app = make_app([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
    try:
        with plain_warnings(), guarding_inputs():
            app(arguments, prog_name="worldgen")
    except WorldgenError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except MemoryError:
        typer.echo("Error: Out of memory. Choose a lower resolution or a smaller size.", err=True)
        sys.exit(2)
