"""What the prose may say about a study, worked out once and in no language."""
