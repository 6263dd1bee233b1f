"""Take a picture of a page with headless Chromium: screenshot.py story.html docs/story.png"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
)


def chromium_command(profile: Path) -> list[str] | None:
    """The command that starts a headless browser with this profile folder, if one is on PATH."""
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if browser is None:
        return None
    root = hasattr(os, "geteuid") and os.geteuid() == 0  # its sandbox refuses to start as root
    return [browser, *FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if root else [])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("picture", type=Path, help="the PNG file to write")
    parser.add_argument("--width", type=int, default=1200)
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--scale", type=float, default=1.5, help="picture pixels per page pixel")
    arguments = parser.parse_args()
    if not arguments.page.is_file():
        sys.exit(f"{arguments.page}: no such file")
    if not arguments.picture.parent.is_dir():
        sys.exit(f"{arguments.picture}: its folder does not exist")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = chromium_command(Path(folder, "profile"))
        if command is None:
            sys.exit(f"none of {', '.join(BROWSERS)} is on PATH")
        taken = Path(folder, "page.png")
        command += [
            f"--window-size={arguments.width},{arguments.height}",
            f"--force-device-scale-factor={arguments.scale}",
            f"--screenshot={taken}",
            arguments.page.resolve().as_uri(),
        ]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        if not taken.exists():
            sys.exit(f"Chromium took no picture:\n{result.stderr}")
        shutil.copyfile(taken, arguments.picture)


if __name__ == "__main__":
    main()
