"""How the package uses the machine that it runs on: its cores, and caches on its disk."""
