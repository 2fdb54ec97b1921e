"""Finds the approved answer whose question is the one being asked."""
