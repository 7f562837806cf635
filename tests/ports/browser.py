"""Runs jobs in one start of headless Chromium, on a page served from this process."""

import json
import os
import subprocess
import tempfile
import time
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from tools import TIME_LIMIT, rgba

Job = dict[str, object]
Results = list[dict[str, str]]

HERE = Path(__file__).resolve().parent
FLAGS = [
    "--headless",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# The script is imported inside the `try`, so that a mistake in it is reported and not waited for.
PAGE = """<script type="module">
globalThis.bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const results = [];
for (const job of await (await fetch("jobs.json")).json()) {
  try {
    const { draw } = await import("./host.js");
    results.push({ png: await draw(job) });
  } catch (error) {
    results.push({ error: `${job.name}: ${error.message}` });
  }
}
await fetch("results", { method: "POST", body: JSON.stringify(results) });
</script>"""


def encoded(path: Path) -> str:
    return b64encode(path.read_bytes()).decode()


def picture(path: Path) -> dict[str, object]:
    """Decoded here, as a browser may premultiply or convert the colours of a PNG."""
    image = rgba(path)
    return {"size": image.size, "pixels": b64encode(image.tobytes()).decode()}


def serve(site: Path, posted: SimpleQueue[Results]) -> ThreadingHTTPServer:
    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self) -> None:
            posted.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), lambda *request: Handler(*request, directory=site))
    Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    return server


def visit(url: str, flags: list[str], scratch: Path, posted: SimpleQueue[Results]) -> Results:
    """Keeps the page open until it posts its results."""
    # Chromium will not start as root with its sandbox on.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [os.environ.get("CHROMIUM", "chromium"), *FLAGS, *flags, *as_root, f"--user-data-dir={scratch}/profile"]
    log, deadline = scratch / "log", time.monotonic() + TIME_LIMIT
    with log.open("w") as file, subprocess.Popen([*command, url], stdout=file, stderr=file) as chromium:
        try:
            while chromium.poll() is None and time.monotonic() < deadline:
                with suppress(Empty):
                    return posted.get(timeout=0.5)
        finally:
            chromium.terminate()
    raise RuntimeError(f"the page gave no results:\n{log.read_text(errors='replace')[-2000:]}")


def run_jobs(script: str, jobs: Sequence[Job], flags: list[str]) -> Results:
    """Passes each job to the `draw` that the script exports, and raises with the errors of all that fail."""
    posted: SimpleQueue[Results] = SimpleQueue()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        site = Path(scratch, "site")
        site.mkdir()
        (site / "index.html").write_text(PAGE)
        (site / "host.js").write_text((HERE / script).read_text())
        (site / "jobs.json").write_text(json.dumps(jobs))
        with serve(site, posted) as server:
            try:
                results = visit(f"http://127.0.0.1:{server.server_port}/", flags, Path(scratch), posted)
            finally:
                server.shutdown()
    if errors := [result["error"] for result in results if "error" in result]:
        raise RuntimeError("\n".join(errors))
    return results


def draw(script: str, jobs: dict[Path, Job], flags: list[str]) -> None:
    """Leaves each job's picture in its folder."""
    results = run_jobs(script, [{"name": str(folder), **job} for folder, job in jobs.items()], flags)
    for folder, result in zip(jobs, results, strict=True):
        (folder / "drawn.png").write_bytes(b64decode(result["png"]))
