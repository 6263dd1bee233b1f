"""Names: their parts, whether two can be one entity's, and what they show of its gender."""
