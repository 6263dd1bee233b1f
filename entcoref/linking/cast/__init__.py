"""The people of a resolved work, and who meets whom: what `entcoref cast` writes.

work.py counts in each document, people.py joins its chains into people, and the rest use those.
"""
