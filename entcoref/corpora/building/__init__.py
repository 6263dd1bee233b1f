"""Building the data folder of docs/data.md from what its makers publish. `folder.py` leads."""
