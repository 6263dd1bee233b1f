import pytest

from entcoref.cli import main
from entcoref.errors import TrainingError
from entcoref.runtime.locks import FOLDER_LOCK, exclusive


@pytest.mark.parametrize("only", [[], ["--only", "lengths"]])
def test_a_second_comparison_in_one_folder_is_refused(
    config_file, corpus_folder, tmp_path, capsys, only
):
    config, out = tmp_path / "study.toml", tmp_path / "out"
    config.write_text(f'{config_file.read_text()}[compare]\nsystems = ["string-match"]')
    out.mkdir()
    command = ["compare", str(config), "--data", str(corpus_folder), "--out", str(out), *only]
    with exclusive(out / FOLDER_LOCK, "", TrainingError):
        assert main(command) == 1
    assert f"{out} is in use by another run" in capsys.readouterr().err
    assert [path.name for path in out.iterdir()] == [FOLDER_LOCK]
