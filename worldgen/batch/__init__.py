"""Many worlds from one config: sweeps, samples and seed searches."""
