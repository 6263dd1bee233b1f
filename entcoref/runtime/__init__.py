"""Plumbing: cores, caches, atomic files, locks, forks, progress bars and checked settings."""
