"""Hydra config groups, installed as `amrlit.conf`."""
