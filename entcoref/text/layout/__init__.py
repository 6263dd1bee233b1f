"""Who wrote each part of a text, as far as its layout says. Start reading at `reader.py`."""
