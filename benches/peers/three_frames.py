"""Times three.js in Chromium on OpenGL: three_frames.py MODULES MODEL VIEW_JSON toon|halftone FRAMES. Needs a display."""

import json
import shutil
import sys
from pathlib import Path
from urllib.parse import quote, unquote, urlparse

from playwright.sync_api import Route, sync_playwright

QUIET = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
OPENGL = ["--use-gl=angle", "--use-angle=gl", "--ignore-gpu-blocklist", "--disable-gpu-watchdog"]


def main(modules: str, model: str, view: str, look: str, frames: str) -> None:
    folders = {"modules": Path(modules), "model": Path(model).parent, "page": Path(__file__).parent}

    def serve(route: Route) -> None:
        _, folder, name = unquote(urlparse(route.request.url).path).split("/", 2)
        route.fulfill(path=folders[folder] / name)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), headless=False, args=QUIET + OPENGL)
        page = browser.new_page()
        page.route("http://localhost/*/**", serve)
        page.goto("http://localhost/page/page.html")
        page.wait_for_function("window.timeFrames !== undefined")
        job = {"url": f"/model/{quote(Path(model).name)}", "view": json.loads(view), "halftone": look == "halftone"}
        print(json.dumps(page.evaluate("job => timeFrames(job)", job | {"frames": int(frames)})))


if __name__ == "__main__":
    main(*sys.argv[1:])
