"""The resolver's network: mentions, the entity memory, ranking and storage."""
