"""Linking entities to the user's own list. `KnowledgeBase` is public."""

from entcoref.linking.knowledge_base import KnowledgeBase

__all__ = ["KnowledgeBase"]
