"""Entity ranking with a GRU memory. Start at model.py."""
