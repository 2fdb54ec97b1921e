"""Fits the message classifier that ships with the package. The bot never imports this."""
