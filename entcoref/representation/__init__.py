"""What detectors and architectures read: words and mentions, as arrays."""
