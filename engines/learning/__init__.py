"""The learning machinery that all engines share."""
