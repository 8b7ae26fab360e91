"""Training under Lightning, configured by Hydra."""
