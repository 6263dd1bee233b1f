"""Telling a file that grew from one that was edited, and from one that holds another text."""

from dataclasses import replace

import pytest

from entcoref.errors import StreamError
from entcoref.streaming.bookmark import Reader

LOG = "".join(f"Ada sent note {number} to Bo, and he filed it.\n" for number in range(40))


@pytest.fixture
def resume(tmp_path):
    """Reads a file to its end, and gives the reader that resumes once it holds another text."""

    def run(before, after, **changes):
        path = tmp_path / "log.txt"
        path.write_bytes(before.encode())
        with path.open("rb", 0) as file:
            reader = Reader(file, str(path))
            reader.skip(len(before))
        path.write_bytes(after.encode())
        with path.open("rb", 0) as file:
            again = Reader(file, str(path))
            again.resume(replace(reader.bookmark(), **changes), "state")
            assert file.tell() == again.read
        return again

    return run


def test_a_log_that_grew_is_read_from_its_old_end(resume):
    reader = resume(LOG, LOG + "She left.\n")
    assert (reader.read, reader.lines) == (len(LOG), 40)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Ada lfet. She ran.\n", "Ada left. She ran.\nBo stayed.\n"),
        (LOG, LOG.replace("note 20", "letter 20")),
        (LOG, LOG.replace("note 39", "letter 39")),
        (LOG, LOG.replace("\n", "\r\n")),
        (LOG, LOG[:900]),
        (LOG, "A long new preface. " * 50 + LOG),
    ],
    ids=["short", "middle", "end", "line ends", "cut", "preface"],
)
def test_an_edited_file_is_refused(resume, before, after):
    with pytest.raises(StreamError, match=r"log\.txt has changed .* Remove state .* --from-byte"):
        resume(before, after)


@pytest.mark.parametrize(
    ("before", "after"), [(LOG, "Cy came back.\n"), (LOG, ""), ("Yes.\n", "Bo said so. Yes.\n")]
)
def test_a_file_with_another_text_is_read_from_its_start(resume, before, after):
    assert resume(before, after).read == 0


def test_a_bookmark_without_samples_goes_on_but_takes_no_change_for_new_text(resume):
    assert resume(LOG, LOG + "More.", head="", tail="").read == len(LOG)
    with pytest.raises(StreamError):
        resume(LOG, LOG.replace("note 20", "letter 20"), head="", tail="")
