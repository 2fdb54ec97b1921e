"""MINT, the helper-recommendation paper's model, as it is served."""
