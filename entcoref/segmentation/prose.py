"""Where pickle looks for the `source` of a Markdown or HTML document that 0.3 pickled."""

from entcoref.text.prose import Prose

__all__ = ["Prose"]
