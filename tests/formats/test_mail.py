"""Messages and mailboxes, as mail programs write them."""

import io
import mailbox
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import EntcorefWarning, read
from entcoref.errors import FormatError
from entcoref.formats import parse, read_from
from entcoref.formats.source import Origin


def texts(data, **options):
    return [document.text for document in read(io.BytesIO(data), "mail", **options)]


def body(content_type, content, **options):
    content = content.encode() if isinstance(content, str) else content
    [text] = texts(f"Content-Type: {content_type}\n\n".encode() + content, **options)
    return text.removesuffix("\n")


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r"), ("utf-16", "\r\n")],
)
def test_a_message_is_its_main_headers_and_its_plain_body(samples, tmp_path, encoding, line_end):
    path = tmp_path / "post.mbox"
    path.write_text("\n" + (samples / "post.mbox").read_text(), encoding, newline=line_end)
    with pytest.warns(EntcorefWarning, match=r"post\.mbox:2: 1 attachment.* 'nötes.txt'"):
        first, second = read(path, encoding=encoding)
    assert first.text == (
        'From: "Byrön, Ada" <ada@example.org>\n'
        "To: Bo Lind <bo@example.org>, Cy <cy@example.org>\n"
        "Subject: Café notes\n\n"
        "I’m at the café with my notes.\nFrom now on I stay.\n"
    )
    assert first.meta == {
        "Received": ["from a", "from b"],
        "Message-ID": "<1@example.org>",
        "Content-Type": 'multipart/mixed; boundary="outer"',
        "attachments": ["nötes.txt"],
    }
    assert second.text == "From: Bo Lind <bo@example.org>\n\nI will come.\n\n> I stay.\n"
    assert (first.id, second.id) == ("post-1", "post-2")


def test_headers_are_shown_in_one_order_and_spelling_and_never_on_two_lines():
    data = b"SUBJECT: =?utf-8?q?a=0AFrom:_b?=\ncc: c\nCc: d\nTo:\nfrom: Lind, Bo; x\n"
    assert texts(data) == ["From: Lind, Bo; x\nCc: c, d\nSubject: a From: b\n"]


LINES = st.sampled_from(["From me", "From 9:00", "To: you", "Zoë", "=41", "> a", "a " * 50 + "b"])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(LINES, min_size=1, max_size=4).map("\n".join), min_size=1, max_size=3),
    st.sampled_from(["utf-8", "cp1252", "mac-roman"]),
    st.sampled_from(["8bit", "base64", "quoted-printable"]),
)
def test_whatever_the_standard_library_writes_is_read_back(tmp_path_factory, bodies, charset, cte):
    path = tmp_path_factory.mktemp("mail") / "box.mbox"
    box = mailbox.mbox(path)
    for text in bodies:
        message = EmailMessage()
        message["Subject"] = "Zoë " * 30 + "left"
        message.set_content(text, charset=charset, cte=cte)
        box.add(message)
    box.close()
    expected = [f"Subject: {'Zoë ' * 30}left\n\n{text}\n" for text in bodies]
    assert [document.text for document in read(path)] == expected


def test_only_a_mailbox_escapes_from_and_an_unescaped_one_starts_no_message():
    message = b"To: a\n\n>>From b\n\nFrom 9:00 to 10:00\nWhere: here\n"
    assert texts(message) == [message.decode()]
    assert texts(b"From - Mon May 4 10:00:00 2026\n" + message) == [
        message.decode().replace(">>", ">")
    ]


@pytest.mark.parametrize(
    ("parameters", "content", "expected"),
    [
        ("", "Ada hid \nher notes.\n From now", "Ada hid her notes.\nFrom now"),
        ("; DelSp=Yes", "Ada h \nid  \nit.", "Ada hid it."),
        ("", ">> a \n>> b \n> c\n>\nd", ">> a b \n> c\n>\nd"),
        ("", "Bye \n-- \nAda", "Bye \n-- \nAda"),
    ],
)
def test_flowed_lines_are_joined(parameters, content, expected):
    assert body(f"text/plain; format=Flowed{parameters}", content) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<title>t</title><style>p{}</style><!-- c --><p>A\n<b>b</b> &amp;<p>c", "A b &\n\nc"),
        ("<![if !supportLists]>A<![endif]><![odd]> b", "A b"),
        ("<div>A<br>b<br></div><div><br></div><div>c</div><div>d</div>", "A\nb\n\nc\nd"),
        ("<blockquote>A<blockquote>b</blockquote></blockquote>c", "> A\n>\n>> b\n\nc"),
        ("<table><tr><th>To:<td>Bo<tr><td>c</table><pre>d\n\ne</pre>", "To: Bo\nc\n\nd\n\ne"),
    ],
)
def test_a_body_of_html_alone_is_turned_into_text(html, expected):
    assert body("text/html", html) == expected


def multipart(*parts):
    return "".join(f"--b\nContent-Type: {part}\n" for part in parts) + "--b--\n"


def test_an_empty_plain_version_gives_way_to_the_html():
    parts = multipart("text/plain\n\n ", "text/html\n\n<p>Hi")
    assert body("multipart/alternative; boundary=b", parts) == "Hi"


def test_the_text_around_an_image_is_one_body_and_what_is_attached_is_counted():
    parts = ["text/plain\n\nA", "image/png\n\nx", "text/plain\n\nB", "message/rfc822\n\nTo: c\n\nC"]
    with pytest.warns(EntcorefWarning, match=r"2 attachment.*'image/png'"):
        assert body("multipart/mixed; boundary=b", multipart(*parts)) == "A\n\nB"


@pytest.mark.parametrize("charset", ["", "; charset=us-ascii", "; charset=x-user", "; charset=hex"])
def test_the_encoding_is_for_a_body_that_names_no_charset_that_fits(charset):
    assert body(f"text/plain{charset}", "Zoë") == "Zoë"
    assert body(f"text/plain{charset}", b"Zo\xeb", encoding="cp1252") == "Zoë"
    with pytest.raises(FormatError, match=r":1: cannot be decoded as .*--encoding"):
        body(f"text/plain{charset}", b"Zo\xeb")


def test_spaces_that_were_added_on_the_way_do_not_hide_an_encoding():
    for transfer, content in (b"Quoted-Printable ", b"Zo= \n=C3=AB"), (b"base64 ", b"Wm/Dqw== "):
        data = b"To: a\nContent-Transfer-Encoding: " + transfer + b"\n\n" + content
        assert texts(data) == ["To: a\n\nZoë\n"]


def test_utf_8_that_is_labelled_as_latin_1_is_not_garbled():
    assert body("text/plain; charset=ISO-8859-1", "Zoë’s") == "Zoë’s"


def test_a_message_that_is_decoded_already_is_not_decoded_again():
    message = "Subject: Zoë\nContent-Type: text/plain; charset=iso-8859-1\n\nZoë left.\n"
    expected = "Subject: Zoë\n\nZoë left.\n"
    [document] = parse(message.splitlines(), "mail", "a.eml")
    assert (document.id, document.text) == ("a", expected)
    assert texts(message.encode("latin-1")) == [expected]


def test_a_message_that_was_cut_short_gets_a_warning():
    with pytest.warns(EntcorefWarning, match="ends early"):
        assert body("multipart/mixed; boundary=b", "--b\n\nAda le") == "Ada le"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Dear Bo,\n\nHi.", "has no mail headers"),
        (b"Content-Type: multipart/mixed; boundary=b\n\nHi.", "the boundary .* is not in"),
        ("To: a\n".encode("utf-16"), "a NUL character"),
    ],
)
def test_what_cannot_be_read_as_mail_is_refused(data, cause):
    with pytest.raises(FormatError, match=f":1: {cause}"):
        texts(data)


def test_a_bad_message_can_be_skipped_and_is_named_by_its_line():
    data, errors = b"From a\nTo: a\n\nFrom b\nTo: \xff\n\nFrom c\nTo: c\n", []
    documents = read_from(io.BytesIO(data), Origin("f.mbox", on_bad=errors.append), "mail", "utf-8")
    assert [document.id for document in documents] == ["f-1", "f-3"]
    assert [str(error).split()[0] for error in errors] == ["f.mbox:4:"]
