"""Retraining: the held-out split, model selection and promotion."""
