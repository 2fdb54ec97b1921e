"""Decides what a message, command or button is, and calls the feature that deals with it."""
