import typer

from worldgen.cli.options import Assignments, ConfigSource


def command(config: ConfigSource = None, assignments: Assignments = None) -> None:
    """Print the full config, as commented TOML."""
    from worldgen.config.settings import parse_assignment
    from worldgen.config.text import to_toml
    from worldgen.recipe import read_recipe

    recipe = read_recipe(config, map(parse_assignment, assignments or []))
    typer.echo(to_toml(recipe.config).encode(), nl=False)
