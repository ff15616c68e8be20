"""What several chapters draw with."""
