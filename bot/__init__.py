"""The Telegram bot: its features, the ways in and out, and the command line."""
