"""The library of answers that clinicians have approved for everyone."""
