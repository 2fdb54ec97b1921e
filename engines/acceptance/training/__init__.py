"""Fits the acceptance models. Serving never imports this."""
