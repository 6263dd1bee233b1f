"""Names: their parts, whether two fit, what to call an entity, and its gender."""
