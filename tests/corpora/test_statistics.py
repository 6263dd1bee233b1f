import json

from entcoref.cli import main

ZERO = "2.1\t_\t_\tPRON\t_\t_\t_\t_\t2:obl\tEntity=(e1-person-1)\n"


def test_stats_counts_a_zero_as_a_mention_but_not_as_a_word(put, data, capsys):
    path = put("mine-dev.conllu")
    path.write_text(path.read_text().replace("3\ther", ZERO + "3\ther"))
    put("other-dev.conll")
    assert main(["corpus", "stats", "mine", "--data", str(data), "--json"]) == 0
    counts = {"documents": 1, "sentences": 1, "words": 4}
    counts |= {"mentions": 4, "zeros": 1, "entities": 2, "singletons": 1}
    assert json.loads(capsys.readouterr().out) == {"mine": {"dev": counts}}


def test_stats_prints_a_row_for_each_split(put, data, capsys):
    put("a-dev.conllu")
    put("b-train.conll")
    assert main(["corpus", "stats", "--data", str(data)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "corpus  split  documents  sentences  words  mentions  zeros  entities  singletons",
        "a       dev            1          1      4         3      0         2           1",
        "b       train          1          1      4         3      0         2           1",
    ]


def test_list_shows_the_control_characters_of_a_name_as_text(put, data, capsys):
    put("\x1b[31m-dev.conllu")
    put("\x1b[31m-train.conllu")
    assert main(["corpus", "list", "--data", str(data)]) == 0
    assert capsys.readouterr().out == "'\\x1b[31m'  train dev\n"
