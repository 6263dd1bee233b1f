"""Who speaks to whom, and who is called what. It guides an entity memory through English text.

Plain Python, with a bounded state that JSON can hold. Start at reader.py.
"""
