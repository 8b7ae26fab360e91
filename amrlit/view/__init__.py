"""Drawings, reports and the web page."""
