"""Smatch and the other scores."""
