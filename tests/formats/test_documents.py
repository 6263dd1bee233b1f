"""HTML, Word, PDF and EPUB, through the real library, on files that are made here."""

import io
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from entcoref import EntcorefWarning, read
from entcoref.errors import FormatError
from entcoref.formats import CONVERTED, parse
from entcoref.text.segmenter import segment

pytest.importorskip("markitdown")

OFFICE = "http://schemas.openxmlformats.org"
HTML = "<h1>Notes</h1><p>Zoë hid <b>her</b> notes.</p>"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(image="none"):
    """Its picture is a link to `image`."""
    content = f"""<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"
        xmlns:r="{OFFICE}/officeDocument/2006/relationships"
        xmlns:wp="{OFFICE}/drawingml/2006/wordprocessingDrawing"
        xmlns:a="{OFFICE}/drawingml/2006/main" xmlns:pic="{OFFICE}/drawingml/2006/picture"><w:body>
        <w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Notes</w:t></w:r></w:p>
        <w:p><w:r><w:t>Zoë hid her notes.</w:t></w:r><w:r><w:drawing><wp:inline><a:graphic>
        <a:graphicData><pic:pic><pic:blipFill><a:blip r:link="i"/></pic:blipFill></pic:pic>
        </a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p></w:body></w:document>"""
    links = f"""<Relationships xmlns="{OFFICE}/package/2006/relationships">
        <Relationship Id="i" Type="image" Target="{image}" TargetMode="External"/>
        </Relationships>"""
    return zipped({"word/document.xml": content, "word/_rels/document.xml.rels": links})


def epub(chapter=HTML):
    container = '<container><rootfile full-path="book.opf"/></container>'
    package = '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>'
    return zipped({"META-INF/container.xml": container, "book.opf": package, "a.xhtml": chapter})


def pdf(*pages):
    """Each page has one line."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for line in pages:
        drawn = f"BT /F 12 Tf 72 720 Td ({line}) Tj ET"
        page = f"/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream"]
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
    return (file + table + end).encode("cp1252")


def opened(data, format, **options):
    [document] = read(io.BytesIO(data), format, **options)
    return segment(document)


def words(document):
    return " ".join(word.text for word in document.words)


@pytest.mark.parametrize(
    ("name", "data"), [("a.HTML", HTML.encode()), ("a.docx", docx()), ("a.epub", epub())], ids=len
)
def test_the_text_is_markdown_and_the_words_are_its_prose(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    [document] = read(tmp_path / name)
    assert (document.id, words(document)) == ("a", "Notes Zoë hid her notes .")
    assert document.text.lstrip().startswith("# Notes\n\nZoë hid ")
    assert all(document.text[word.start : word.end] == word.text for word in document.words)


def test_nothing_in_a_pdf_is_taken_for_markup():
    document = opened(pdf("     Zoë hid her notes.", "<script> She left."), "pdf")
    assert "".join(word.text for word in document.words) == "Zoëhidhernotes.<script>Sheleft."


def test_a_pdf_without_text_gets_a_warning():
    with pytest.warns(EntcorefWarning, match="no text; a scan needs OCR"):
        assert opened(pdf(""), "pdf").words == ()


def test_prose_that_looks_like_markup_hides_nothing_and_code_gives_no_words():
    page = "<title>T</title><body><p>&lt;!-- AT&amp;T<p>```<p>Bo<pre>it</pre><script>it</script>"
    document = opened(page.encode(), "html")
    assert "".join(word.text for word in document.words) == "<!--AT&T```Bo"
    assert ("AT&T" in document.text, document.meta) == (True, {"title": "T"})


def test_a_page_is_read_in_its_own_charset_or_else_in_the_one_that_is_named():
    page = "<p>Zoë’s</p>"
    declared = f"<meta charset=iso-8859-1>{page}"
    assert opened(declared.encode("cp1252"), "html").text == "Zoë’s"
    assert opened(declared.encode("utf-8-sig"), "html").text == "Zoë’s"
    assert opened(page.encode("utf-16"), "html", encoding="utf-16").text == "Zoë’s"
    assert next(parse([declared], "html", "a")).text == "Zoë’s"
    with pytest.raises(FormatError, match="cannot be decoded as utf-8"):
        opened(page.encode("cp1252"), "html")


@pytest.mark.parametrize("format", ["docx", "pdf", "epub"])
def test_a_damaged_file_and_one_that_is_open_as_text_are_refused(format):
    with pytest.raises(FormatError, match=f"cannot be read as {format}"):
        opened(b"Ada left.", format)
    with pytest.raises(FormatError, match="not text"):
        list(read(io.StringIO("Ada left."), format))


@pytest.mark.parametrize("format", CONVERTED)
def test_without_the_library_the_message_says_what_to_install(format, monkeypatch):
    monkeypatch.setitem(sys.modules, "markitdown", None)
    with pytest.raises(FormatError, match=r"pip install 'entcoref\[documents\]'"):
        opened(b"", format)


def test_nothing_that_a_file_links_to_is_fetched():
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        link = f"http://127.0.0.1:{server.server_port}/a"
        page = f'<link rel="stylesheet" href="{link}"><img src="{link}"><iframe src="{link}">{HTML}'
        try:
            files = {"html": page.encode(), "epub": epub(page), "docx": docx(link)}
            assert all("Zoë" in opened(data, format).text for format, data in files.items())
        finally:
            server.shutdown()
    assert asked == []
