"""A text's language: whether the model knows it, and which annotation style suits it."""

from collections.abc import Collection

from entcoref import pretrained
from entcoref.encoder.windows import Window
from entcoref.errors import warn
from entcoref.model.config import ModelConfig
from entcoref.text.identification import identify, likeliest
from entcoref.text.languages import OTHER, base_language


class LanguageCheck:
    """Gives each text's language, and warns once of each that is not `known` to the model."""

    def __init__(self, known: str | None, expected: Collection[str] = ()) -> None:
        self._known, self._expected = known, expected
        self._met = {base_language(known)}

    def __call__(self, text: str, stated: str | None = None) -> str | None:
        if self._known is None:
            return stated or identify(text) or likeliest(text, self._expected)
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


class Conventions:
    """The annotation style of each window of one text: the `style`, or else its language's.

    Unless the language is stated, a window's own words tell it, so that a stream needs no more.
    """

    def __init__(self, config: ModelConfig, style: str | None, stated: str | None = None) -> None:
        self._config, self._is_stated = config, bool(stated or config.language)
        self.language = base_language(stated or config.language)
        self.style = style if style is not None or config.languages else config.style
        config.style_index(self.style)

    def with_language(self, window: Window) -> Window:
        """The text's next window, with its language."""
        if not self._is_stated:
            text, expected = " ".join(window.words), self._config.languages
            self.language = identify(text) or self.language or likeliest(text, expected)
        return window._replace(language=self.language)

    def style_index(self, window: Window) -> int:
        own = self._config.languages.get(window.language or "")
        return self._config.style_index(self.style or own)
