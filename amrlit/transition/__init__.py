"""Transition systems: actions, validity, oracles, and the tape that they emit."""
