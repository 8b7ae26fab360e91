"""Aligners, one module each, and the rules that they share."""
