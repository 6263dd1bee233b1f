"""Training a model: its config, batches, losses, loop and checkpoints."""
