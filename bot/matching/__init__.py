"""The loaded models, and which helpers are free."""
