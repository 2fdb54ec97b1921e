"""Erasing a person's data, and handing it over."""
