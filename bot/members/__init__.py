"""Joining, volunteering, roles and privacy."""
