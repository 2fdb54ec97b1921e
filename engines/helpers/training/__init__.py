"""Fits the peers' rankers. Serving never imports this."""
