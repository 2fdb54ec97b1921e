"""What every feature builds on: events, outgoing messages, permissions and translation."""
