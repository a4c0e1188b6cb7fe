import typer

from worldgen.cli.options import Assignments, ConfigSource, Stages


def command(
    config: ConfigSource = None, assignments: Assignments = None, stages: Stages = None
) -> None:
    """Print the full config, as commented TOML."""
    from worldgen.build.recipe import read_recipe, schema_for
    from worldgen.config.settings import parse_assignment
    from worldgen.config.text import to_toml

    recipe = read_recipe(config, map(parse_assignment, assignments or []), schema_for(stages))
    typer.echo(to_toml(recipe.config).encode(), nl=False)
