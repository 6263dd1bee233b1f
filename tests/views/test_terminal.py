import io
import re
from dataclasses import replace

import pytest

from entcoref import Document, Entity, Mention, write
from entcoref.cli.options import standard_output
from entcoref.formats import WRITERS
from entcoref.views.terminal import write_highlighted


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def colour_allowed(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")


def shown(*documents, on=io.StringIO):
    stream = on()
    write_highlighted(iter(documents), stream)
    return stream.getvalue()


def test_chains_are_bracketed_and_listed_by_frequency_without_singletons(annotated):
    document = annotated(
        "Bo saw Ada . Ada hid her notes from him as she left",
        [[0], [9]],
        [[2], [4], [6], [11]],
        [[7]],
    )
    bo, ada, notes = document.entities
    document = replace(document, entities=(bo, replace(ada, type="person", link="Q7259"), notes))
    assert shown(document) == (
        "[Bo]₀ saw [Ada]₁ . [Ada]₁ hid [her]₁ notes from [him]₀ as [she]₁ left\n\n"
        "1  Ada (4 mentions, person, Q7259)\n"
        "0  Bo (2 mentions)\n"
    )


@pytest.mark.parametrize(
    ("words", "first", "second", "expected"),
    [
        ("a b c x y", [0], [0, 1, 2], "[[a]₀ b c]₁ [x]₀ [y]₁"),
        ("a b c x y", [0, 1], [1, 2], "[a [b…]₁]₀[… c]₁ [x]₀ [y]₁"),
        ("a b c x y", [0, 2], [1], "[a…]₀ [b]₁ […c]₀ [x]₀ [y]₁"),
        ("a ∅ c x y", [1], [2], "a [∅]₀[c]₁ [x]₀ [y]₁"),
        ("a ∅ c x y", [1], [1, 2], "a [[∅]₀c]₁ [x]₀ [y]₁"),
        ("∅ ∅ c x y", [0], [1], "[∅]₀[∅]₁c [x]₀ [y]₁"),
        ("a ∅ c x y", [1], [0, 2], "[a [∅]₀c]₁ [x]₀ [y]₁"),
    ],
    ids=["nested", "crossing", "gap", "zero", "zero inside", "two zeros", "zero in a gap"],
)
def test_every_shape_of_mention_can_be_read(annotated, words, first, second, expected):
    assert shown(annotated(words, [first, [3]], [second, [4]])).splitlines()[0] == expected


def test_mentions_need_only_offsets():
    mentions = (Mention(0, 3, "Ada"), Mention(3, 3, ""), Mention(4, 7, "ran"))
    assert shown(Document("Ada ran", entities=(Entity(12, mentions),))).startswith(
        "[Ada]₁₂[∅]₁₂ [ran]₁₂\n"
    )


def test_colour_is_added_on_a_terminal_and_returns_to_the_outer_mention(annotated):
    document = annotated("her cat she it", [[0], [2]], [[0, 1], [3]])
    coloured = shown(document, on=Terminal)
    outer, inner, after, end = re.findall(r"\x1b\[[\d;]+m", coloured)[:4]
    assert outer == after != inner and end == "\x1b[0m"
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == shown(document)


@pytest.mark.parametrize(("name", "value"), [("NO_COLOR", "1"), ("TERM", "dumb")])
def test_the_environment_can_turn_colour_off(annotated, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert "\x1b" not in shown(annotated("Ada she", [[0], [1]]), on=Terminal)


def test_control_characters_and_markup_stay_text(annotated):
    odd = "\x1b[2J\x9b\x07\u202e\ud800[bold]"
    document = annotated(f"{odd} {odd}", [[0], [1]], id=odd)
    document = replace(document, entities=(replace(document.entities[0], type=odd, link=odd),))
    output = shown(document, Document())
    assert output.count(r"\x1b[2J\x9b\x07\u202e\ud800[bold]") == 6
    assert output.replace("\n", "").isprintable()


def test_line_ends_are_kept_and_several_documents_get_headings():
    assert shown(Document("a\r\nb\rc\t👩‍🔬\n", "one"), Document("", "two")) == (
        "── one ──\n\na\nb\nc\t👩‍🔬\n\nNo chains: nothing is mentioned twice.\n\n"
        "── two ──\n\nNo chains: nothing is mentioned twice.\n"
    )


def test_the_list_says_how_many_chains_it_leaves_out(annotated):
    document = annotated(" ".join("x" * 40), *([[n], [n + 20]] for n in range(20)))
    assert shown(document).endswith("14  x (2 mentions)\nand 5 more chains\n")


ESCAPES = "Bo met Ada. \x1b]0;title\x07\x9b2J He left.\rShe stayed."


@pytest.mark.filterwarnings("ignore::entcoref.EntcorefWarning")
@pytest.mark.parametrize("format", WRITERS)
def test_no_format_lets_a_text_drive_the_terminal(format):
    write(Document(ESCAPES, id="\x1b[2J"), terminal := Terminal(), format)
    assert terminal.getvalue()
    assert not re.search("[\x07\x1b\x9b\r]", terminal.getvalue())


def test_a_pipe_gets_the_exact_text():
    write(Document(ESCAPES), pipe := io.StringIO(), "resolved")
    assert pipe.getvalue() == ESCAPES


@pytest.mark.parametrize(("kind", "expected"), [(Terminal, "\\x1b[2J"), (io.StringIO, "\x1b[2J")])
def test_the_standard_output_of_any_command_is_guarded_on_a_terminal(monkeypatch, kind, expected):
    monkeypatch.setattr("sys.stdout", output := kind())
    with standard_output() as stream:
        stream.writelines(["\x1b[2J"])
    assert output.getvalue() == expected
