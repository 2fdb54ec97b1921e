"""A question from its asking to its closing: pings, answers and follow-ups."""
