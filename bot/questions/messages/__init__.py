"""What a question's messages say to its asker, helpers and moderators."""
