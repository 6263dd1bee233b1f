"""Take a picture of a page with a headless browser: screenshot.py story.html docs/story.png"""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # a page is a file, and needs no network
    "browser.download.alwaysOpenPanel": False,  # which would take the keyboard
}


def launch(playwright: Playwright, name: str, downloads: Path | None = None) -> Browser | None:
    """Start the system's own browser of this name, if it is on PATH."""
    program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if program is None:
        return None
    places = {"executable_path": program, "downloads_path": downloads}
    if name == "chromium":
        return playwright.chromium.launch(args=CHROMIUM_FLAGS, **places)
    # This channel speaks WebDriver BiDi, and so drives a Firefox that Playwright did not patch.
    return playwright.firefox.launch(
        channel="moz-firefox", firefox_user_prefs=FIREFOX_PREFERENCES, **places
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("picture", type=Path, help="the PNG file to write")
    parser.add_argument("--width", type=int, default=1200)
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--scale", type=float, default=1.5, help="picture pixels per page pixel")
    parser.add_argument("--dark", action="store_true", help="as under a dark setting")
    parser.add_argument("--view", default="", help="what follows # in the page's address")
    arguments = parser.parse_args()
    if not arguments.page.is_file():
        sys.exit(f"{arguments.page}: no such file")
    if not arguments.picture.parent.is_dir():
        sys.exit(f"{arguments.picture}: its folder does not exist")
    with sync_playwright() as playwright:
        if (browser := launch(playwright, "chromium")) is None:
            sys.exit(f"none of {', '.join(PROGRAMS['chromium'])} is on PATH")
        page = browser.new_page(
            viewport={"width": arguments.width, "height": arguments.height},
            device_scale_factor=arguments.scale,
            color_scheme="dark" if arguments.dark else "light",
        )
        page.goto(f"{arguments.page.resolve().as_uri()}#{arguments.view.removeprefix('#')}")
        page.screenshot(path=arguments.picture, type="png")
        browser.close()


if __name__ == "__main__":
    main()
