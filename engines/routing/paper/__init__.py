"""The router of the guidance paper, as it is served."""
