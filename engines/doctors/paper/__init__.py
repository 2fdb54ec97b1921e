"""The models of the expert-matching paper and the guidance paper, without torch."""
