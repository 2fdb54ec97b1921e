"""Runs the features: transactions, deadlines, background work and logs."""
