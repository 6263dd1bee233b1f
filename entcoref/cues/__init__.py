"""What a text shows of who speaks and who is called what, as arrays for the scan.

Nothing here knows of entities or waits for a decision. Start at reader.py.
"""
