"""Who lives on a world: food, towns, roads and realms, worked out from its land on request."""
