"""Fits the doctors' rankers. Serving never imports this."""
