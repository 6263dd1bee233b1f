import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document, EntcorefWarning, Entity, read, write
from entcoref.errors import FormatError

pytestmark = pytest.mark.filterwarnings("ignore:.*taking")


def rows(text, format="csv"):
    return [(d.id, d.text, dict(d.meta)) for d in read(io.BytesIO(text.encode()), format)]


@pytest.mark.parametrize(
    "text",
    [
        'id,text,n\n1,"Ada, then; Bo",7\n',
        'id;text;n\r\n1;"Ada, then; Bo";7',
        "id\ttext\tn\r1\tAda, then; Bo\t7\r",
        "\ufeffsep=|\nid|text|n\n1|Ada, then; Bo|7\n",
        'Text,,\n,,\nid,text,n\n,,\n\n1,"Ada, then; Bo",7\n,,\n',
        'Letters, 1843\n\nID,TEXT ,n,,\n1,"Ada, then; Bo",7,,\n',
        'id, text, n\n1, "Ada, then; Bo", 7\n',
        'id,text,n\n1,"Ada, then; Bo",7\n\ufeffid,text,n\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert rows(text) == [("1", "Ada, then; Bo", {"n": "7"})]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text('ab ,;\t"\r\n|é'), max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_is_read_back(texts, separator):
    file = io.StringIO()
    table = csv.writer(file, delimiter=separator)
    table.writerows([("id", "text"), (0, "First."), *enumerate(texts, 1)])
    assert [text for _, text, _ in rows(file.getvalue())] == ["First.", *texts]


def test_a_cell_can_be_longer_than_the_csv_module_likes():
    before, text = csv.field_size_limit(), "word " * 50_000
    assert rows(f"id,text\n1,{text}\n") == [("1", text, {})]
    assert csv.field_size_limit() == before


def test_a_single_column_keeps_its_commas_and_its_rows_are_numbered():
    assert rows('text\nAda, Bo\n\n"Cy; Di"\n') == [
        ("file-1", "Ada, Bo", {}),
        ("file-2", "Cy; Di", {}),
    ]


def test_an_unquoted_table_keeps_its_quotation_marks():
    found = rows('id\ttext\n1\t"Go on\n2\tNo.\n3\t"Yes," she said.\n')
    assert [text for _, text, _ in found] == ['"Go on', "No.", '"Yes," she said.']


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("layout", ["{id}\t{text}", "{text}\t{id}", "pos\t{text}"])
def test_two_stray_quotation_marks_do_not_join_the_rows_of_a_tsv(layout, line_end):
    texts = ['"Superb, said Bo.', "Ada hated it.", 'It measures 9"', "Cy liked it."]
    lines = [layout.format(id=id or "id", text=text) for id, text in enumerate(["text", *texts])]
    with pytest.warns(EntcorefWarning, match="as part of its text"):
        assert [text for _, text, _ in rows(line_end.join(lines))] == texts


@pytest.mark.parametrize(
    "text",
    [
        'id,text\nr1,"Superb, said Bo.\nr2,It measures 9"\n',
        'id\ttext\tn\n1\t"Superb\n2\tIt measures 9"\t7\n',
        'text\n"Superb, said Bo.\nIt measures 9"\n',
    ],
)
def test_a_quoted_cell_whose_lines_could_be_rows_is_named(text):
    with pytest.warns(EntcorefWarning, match=":2: .* lines that could be rows"):
        assert len(rows(text)) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("separator", ",\t")
def test_a_quoted_letter_is_one_cell_without_a_warning(separator):
    letter = "Dear Bo,\n\nThanks, Ada"
    assert rows(f'id{separator}text\n1{separator}"{letter}"\n') == [("1", letter, {})]


def test_columns_without_a_name_of_their_own_are_kept():
    [(_, _, meta)] = rows(",text,a,a\n0,Hi,1,2\n")
    assert meta == {"(column 1)": "0", "a": "1", "a (column 4)": "2"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "id,kind,body\n1,text,Hello\n",
            ":1: no header with a column 'text'.*'body'.*--text-field",
        ),
        ("id,text\n1,Ada, Bo\n", ":2: record 1: 3 cell.* under a header of 2"),
        ('id,text\n1,"a\nb"\n2,"Ada\n3,Bo\n', ":4: the quotation marks up to line 5 do not pair"),
        ("text,Text\na,b\n", ":1: two columns are called 'text'"),
    ],
)
def test_an_ambiguous_table_is_refused(text, message):
    with pytest.raises(FormatError, match=message):
        rows(text)


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.TSV", "\t")])
def test_a_mention_is_a_row_and_no_cell_is_a_formula(name, separator, tmp_path):
    plain = Document.from_words([["=1+1", "met", "@bo"]], id="-d")
    entities = [Entity(0, (plain.mention([2]),)), Entity(1, (plain.mention([0]),))]
    record = plain.with_entities(entities).to_dict() | {"+n": -3, "type": ["a"]}
    with pytest.warns(EntcorefWarning, match="1 document without mentions"):
        write([Document.from_dict(record), plain], tmp_path / name)
    with (tmp_path / name).open(newline="") as file:
        found = list(csv.DictReader(file, delimiter=separator))
    keys = "document", "entity", "start", "text", "'+n", "input_type"
    assert [[row[key] for key in keys] for row in found] == [
        ["'-d", "1", "0", "'=1+1", "-3", '["a"]'],
        ["'-d", "0", "9", "'@bo", "-3", '["a"]'],
    ]
