"""Names, signs and scale bars on a map."""
