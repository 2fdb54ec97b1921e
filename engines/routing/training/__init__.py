"""Fits the router. Serving never imports this."""
