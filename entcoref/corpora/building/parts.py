"""The parts of the data folder: where each is published, and what converts it."""

from typing import NamedTuple

from entcoref.corpora.building import challenges, columns, corefud, novels, offsets, raw_text
from entcoref.corpora.building.fetching import COREFUD, Download, github
from entcoref.corpora.building.published import Converter


class Part(NamedTuple):
    download: Download
    convert: Converter


def _from_corefud(name: str, theirs: str, *splits: str) -> dict[str, Part]:
    return {name: Part(COREFUD, corefud.corpus(name, theirs, *splits))}


def _gutenberg(number: int) -> Download:
    return Download(f"pg{number}.txt", f"https://www.gutenberg.org/ebooks/{number}.txt.utf-8")


_WINOBIAS = [f"{side}_stereotyped_type{n}.txt.dev" for side in ("pro", "anti") for n in (1, 2)]
_WINOGRANDE = "https://storage.googleapis.com/ai2-mosaic/public/winogrande/winogrande_1.1.zip"

PARTS = {
    **_from_corefud("en_gum", "en_gum", "train", "dev"),
    **_from_corefud("en_litbank", "en_litbank", "dev"),
    **_from_corefud("es_ancora", "es_ancora", "train", "dev"),
    **_from_corefud("fr_litbank", "fr_litbank*", "train", "dev"),
    **_from_corefud("ko_ecmt", "ko_ecmt", "train", "dev"),
    **_from_corefud("nl_openboek", "nl_openboek*", "train", "dev"),
    **_from_corefud("no_narc", "no_bokmaal*", "train", "dev"),
    **_from_corefud("de_potsdam", "de_potsdam*", "dev"),
    **_from_corefud("ru_rucor", "ru_rucor", "dev"),
    "fr_democrat": Part(COREFUD, corefud.democrat),
    "fr_legal": Part(COREFUD, corefud.legal),
    "litbank": Part(
        github("dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"), columns.litbank
    ),
    "en_tne": Part(github("yanaiela/TNE", "cf4a605366c29c39270b972c90421e3aeecf425e"), offsets.tne),
    "en_craft": Part(
        github("UCDenver-ccp/CRAFT", "2abe82b8bb8089448b84937d5f61d8c218011322"), offsets.craft
    ),
    "en_mail": Part(
        github("paragdakle/emailcoref", "d86bdcdf963b4181aa7d6a3e3ca761c971ab27d9"), columns.mail
    ),
    "de_drama": Part(
        github("quadrama/gerdracor-coref", "3e6f6bbbb5388de85ba2e2b125b8ceebbb45ffb5"),
        columns.drama,
    ),
    "ko_novel": Part(
        github("storidient/KoCoNovel", "211e57dba1ffd2b84bd9817e27e66f35ab6071d2"),
        columns.korean_novels,
    ),
    "novels": Part(
        github(
            "Priya22/project-dialogism-novel-corpus", "6fda0a78bda5e9da0854f7befb5dab268abefb7e"
        ),
        novels.novels,
    ),
    # No commit is known for the rest. The checksums of our files show whether they have changed.
    "fantasy": Part(github("emorynlp/FantasyCoref"), columns.fantasy),
    "winograd": Part(github("yandex-research/crosslingual_winograd"), challenges.winograd),
    "gap": Part(
        github("google-research-datasets/gap-coreference"),
        challenges.copies("gap", "gap-development.tsv", "gap-validation.tsv"),
    ),
    "winobias": Part(github("uclanlp/corefBias"), challenges.copies("winobias", *_WINOBIAS)),
    "winogender": Part(
        github("rudinger/winogender-schemas"), challenges.copies("winogender", "all_sentences.tsv")
    ),
    "winogrande": Part(
        Download("winogrande_1.1.zip", _WINOGRANDE),
        challenges.copies(
            "winogrande", "train_l.jsonl", "dev.jsonl", renamed={"train_l.jsonl": "train.jsonl"}
        ),
    ),
    "canard": Part(github("aagohary/canard"), challenges.canard),
    "news": Part(github("nishkalavallabhi/OneStopEnglishCorpus"), raw_text.news),
    "web": Part(github("UniversalDependencies/UD_English-EWT"), raw_text.web),
    "meetings": Part(github("Yale-LILY/QMSum"), raw_text.meetings),
    "pride_and_prejudice": Part(
        _gutenberg(1342),
        raw_text.book(
            "pride_and_prejudice",
            "Chapter 1\n\n\n",
            "It is a truth universally acknowledged",
            "the means of uniting them.",
        ),
    ),
    "david_copperfield": Part(
        _gutenberg(766),
        raw_text.book(
            "david_copperfield",
            "CHAPTER 1. I AM BORN\n\n\n\n",
            "Whether I shall turn out to be the hero",
            "near me, pointing upward!",
        ),
    ),
}
