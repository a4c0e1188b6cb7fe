"""From a config to a world: the recipe, the stages in order, and what a rebuild keeps."""
