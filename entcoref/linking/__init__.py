"""Who is who beyond one text. `KnowledgeBase` is public.

knowledge_base.py links a document to the user's list. collection.py makes such a list from many
documents, by the rules in register.py.
"""

from entcoref.linking.knowledge_base import KnowledgeBase

__all__ = ["KnowledgeBase"]
