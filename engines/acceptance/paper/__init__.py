"""The acceptance paper's model, as it is served."""
