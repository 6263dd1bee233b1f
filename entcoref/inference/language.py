"""Telling a user that a text is not in the model's language."""

from entcoref import pretrained
from entcoref.errors import warn
from entcoref.segmentation.identification import identify
from entcoref.segmentation.languages import OTHER, base_language


class LanguageCheck:
    """Gives each text's language, and warns once of each that is not `known` to the model."""

    def __init__(self, known: str | None) -> None:
        self._known = known
        self._met = {base_language(known)}

    def __call__(self, text: str, stated: str | None = None) -> str | None:
        if self._known is None:
            return stated
        language = stated or identify(text) or self._known
        if (base := base_language(language)) not in self._met:
            self._met.add(base)
            better = "en" if base == "en" else "multilingual"
            trained = pretrained.MODELS[pretrained.newest()[better]].languages.split()
            named = "another language" if base == OTHER else f"the language {language!r}"
            warn(
                f"a text {'is' if stated else 'seems to be'} in {named}, and "
                f"this model is for {self._known!r}; the model {better!r} "
                + ("fits it" if base in trained else "is the nearest, though not trained on it")
            )
        return language
