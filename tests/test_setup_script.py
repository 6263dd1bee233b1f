"""scripts/run in a copy of the checkout, with a stand-in for pip."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PYTHON = """\
#!/bin/sh
case $2 in *">= (3, 15)"*) [ ! -e newer ]; exit ;; esac
[ "$3" = install ] || exit 0
echo "noise from pip"
[ ! -e offline ] && echo "$@" >> installs
"""


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my checkout"
    (root / ".venv/bin").mkdir(parents=True)
    (root / "scripts").mkdir()
    for name in ("scripts/run", "scripts/setup", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, root / name)
    for name, code in {"python": PYTHON, "entcoref": '#!/bin/sh\necho "$1"; cat "$2"'}.items():
        (root / ".venv/bin" / name).write_text(code)
        (root / ".venv/bin" / name).chmod(0o755)
    return root


def run(root):
    command = [root / "scripts/run", "two words", "-"]
    return subprocess.run(command, input="text", capture_output=True, text=True, cwd=root.parent)


def test_only_the_first_run_installs_and_it_says_so_on_standard_error(checkout):
    first = run(checkout)
    (checkout / "offline").touch()
    second = run(checkout)
    assert first.stdout == second.stdout == "two words\ntext"
    assert "MB" in first.stderr
    assert second.stderr == ""


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_a_change_of_dependencies_installs_again(checkout, name):
    run(checkout)
    (checkout / name).write_text("changed")
    run(checkout)
    assert len((checkout / "installs").read_text().splitlines()) == 2


@pytest.mark.parametrize("newer", [False, True])
def test_the_pins_are_used_only_on_the_pythons_that_they_were_built_for(checkout, newer):
    if newer:
        (checkout / "newer").touch()
    assert run(checkout).returncode == 0
    assert ("constraints.txt" in (checkout / "installs").read_text()) != newer


def test_github_sets_up_the_newest_python_that_is_claimed():
    claimed = re.findall(r"Python :: 3\.(\d+)", (ROOT / "pyproject.toml").read_text())
    assert f"3.{max(map(int, claimed))}" in (ROOT / ".github/workflows/ci.yml").read_text().split()


def test_a_failed_install_gets_one_message_and_is_tried_again(checkout):
    (checkout / "offline").touch()
    failed = run(checkout)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "needs a network" in failed.stderr
    assert "noise" not in failed.stderr
    (checkout / "offline").unlink()
    assert run(checkout).returncode == 0
    assert (checkout / "installs").exists()
