"""Many worlds from one plan."""
