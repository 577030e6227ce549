"""What a user changes afterwards: corrections, decisions about people, review, forgetting."""
