"""A large upload, cut off twice: the server's memory, the bytes sent twice, and the checksum.

    python benchmarks/upload.py [--gigabytes 5] [--browser]

The connection is dropped a third of the way in (in the browser, by reloading the page), and the
server is killed at two thirds. It needs twice the file's size on the temporary folder's disk.
"""

import hashlib
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import typer
from playwright.sync_api import Request, expect
from processes import ENDOLOOP, free_port
from serving import chromium_page

PIECE_BYTES = 32 * 2**20  # as the browser sends them
BLOCK_BYTES = 2**20


class Server:
    def __init__(self, data_dir: Path) -> None:
        self.port = free_port()
        self.data_dir, self.url = data_dir, f"http://127.0.0.1:{self.port}"
        self.peaks_mb: list[float] = []

    def start(self) -> None:
        command = [ENDOLOOP, "serve", "--no-worker"]
        command += ["--port", str(self.port), "--data-dir", str(self.data_dir)]
        own = os.environ | {"ENDOLOOP_DATABASE_URL": "", "ENDOLOOP_BROKER_URL": ""}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=own)
        self.read_line()  # Its address, once it listens.

    def read_line(self) -> str:
        assert self.process.stdout
        return str(self.process.stdout.readline().strip())

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6

    def kill(self) -> None:
        self.peaks_mb.append(self.peak_mb())
        self.process.kill()
        self.process.wait()


def send_by_script(server: Server, api: httpx.Client, project_id: int, path: Path) -> int:
    """Returns the bytes handed to the network."""
    size, sent = path.stat().st_size, 0
    url = (
        server.url + api.post("/uploads", headers={"Upload-Length": str(size)}).headers["Location"]
    )

    def hang_up() -> None:
        raise httpx.WriteError("Dropped on purpose.")

    mishaps = {size // 3 // BLOCK_BYTES: hang_up, 2 * size // 3 // BLOCK_BYTES: server.kill}

    def piece(start: int) -> Iterator[bytes]:
        nonlocal sent
        with path.open("rb") as file:
            file.seek(start)
            while file.tell() < start + PIECE_BYTES and (block := file.read(BLOCK_BYTES)):
                sent += len(block)
                yield block
                mishaps.pop(file.tell() // BLOCK_BYTES, lambda: None)()

    while (offset := int(api.head(url).headers["Upload-Offset"])) < size:
        headers = {"Upload-Offset": str(offset), "Content-Type": "application/offset+octet-stream"}
        with suppress(httpx.TransportError):
            api.patch(url, content=piece(offset), headers=headers)
        if server.process.poll() is not None:
            server.start()
    assert not mishaps
    video = {"name": "large", "patient_code": "P", "upload_ids": [url.rpartition("/")[2]]}
    api.post(f"/projects/{project_id}/videos", json=video).raise_for_status()
    return sent


def send_by_browser(server: Server, api: httpx.Client, project_id: int, path: Path) -> int:
    """Returns the bytes of all pieces begun, which is more than were sent of those cut off."""
    size, offsets = path.stat().st_size, [0]

    def note(request: Request) -> None:
        if request.method == "PATCH":
            offsets.append(int(request.headers["upload-offset"]))

    with chromium_page(server.url) as page:
        for name, value in api.cookies.items():
            page.context.add_cookies([{"name": name, "value": value, "url": server.url}])
        page.on("request", note)
        page.on("dialog", lambda leaving: leaving.accept())
        devtools = page.context.new_cdp_session(page)

        def send_until(share: float) -> None:
            page.goto(f"/projects/{project_id}/operations")
            page.get_by_role("button", name="Add operations").first.click()
            page.get_by_label("Files", exact=True).wait_for(state="attached")
            # Playwright would copy the file to a browser that it did not start.
            query = {"expression": "document.querySelector('input[aria-label=Files]')"}
            field = devtools.send("Runtime.evaluate", query)["result"]["objectId"]
            devtools.send("DOM.setFileInputFiles", {"objectId": field, "files": [str(path)]})
            page.get_by_label("Patient code").fill("P")
            page.get_by_role("button", name="Upload 1 operation").click()
            while offsets[-1] < share * size:
                page.wait_for_timeout(50)

        send_until(1 / 3)
        send_until(2 / 3)
        server.kill()
        server.start()
        expect(page.get_by_role("row", name=path.stem)).to_be_visible(timeout=900_000)
    return sum(min(PIECE_BYTES, size - offset) for offset in offsets[1:])


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def main(gigabytes: float = 5, browser: bool = False) -> None:
    with TemporaryDirectory() as folder:
        path, noise = Path(folder, "large.mp4"), np.random.default_rng(0)
        with path.open("wb") as file:
            file.writelines(noise.bytes(10**7) for _ in range(round(100 * gigabytes)))
        server = Server(Path(folder, "data"))
        server.start()
        try:
            api = httpx.Client(base_url=f"{server.url}/api/v1", timeout=120, trust_env=False)
            account = {"username": "admin", "name": "Admin", "password": "a benchmark's password"}
            token = server.read_line().rpartition("/")[2]
            api.post(f"/invitations/{token}/acceptance", json=account)
            phases = api.get("/phase-presets/cholec80").json()
            project = {
                "name": "Large",
                "kind": "surgical",
                "phases": phases,
                "holds_new_footage": False,
            }
            project_id = api.post("/projects", json=project).json()["id"]
            # Signing in takes 64 MB for a moment, which would hide what the upload takes.
            server.kill()
            server.start()
            api.get("/session")
            idle_mb, started = server.peak_mb(), time.monotonic()
            sent = (send_by_browser if browser else send_by_script)(server, api, project_id, path)
            seconds = time.monotonic() - started
        finally:
            server.kill()
        (stored,) = server.data_dir.glob("videos/*/sources/*")
        print(f"{gigabytes:g} GB in {seconds:.0f} s, with the restart")
        print(
            f"server memory: {idle_mb:.0f} MB idle, {max(server.peaks_mb[1:]):.0f} MB at its peak"
        )
        print(f"sent twice: {(sent - path.stat().st_size) / 1e6:.1f} MB")
        print(f"SHA-256: {'the same' if checksum(stored) == checksum(path) else 'DIFFERENT'}")


if __name__ == "__main__":
    typer.run(main)
