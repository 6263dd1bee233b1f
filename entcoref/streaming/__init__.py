"""What a stream keeps and gives: its entities, turns, topics and events, and its saved state."""
