"""What moderators see and do. The chat and the console share it."""
