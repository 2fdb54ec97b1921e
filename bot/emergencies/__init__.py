"""Screening, the advice to the person, and the alert to moderators."""
