import asyncio
import threading

import httpx
import pytest
from sqlalchemy import event

from endoloop.kit.db import READING_TURNS, WRITING_TURNS
from endoloop.kit.errors import StorageUnavailableError
from endoloop.kit.storage import Storage
from tests.support.api import awaited


@pytest.mark.both_databases
def test_256_requests_at_once_wait_their_turn(app, installation, surgeon):
    pool, in_use = installation.engine.pool, []

    def count(*_):
        in_use.append(pool.checkedout())

    async def rush():
        transport, cookies = httpx.ASGITransport(app), dict(surgeon.http.cookies)
        async with httpx.AsyncClient(transport=transport, cookies=cookies) as http:
            url = "http://testserver/api/v1/tokens"
            reads = [http.get(url) for _ in range(192)]
            writes = [http.post(url, json={"name": f"Script {n}"}) for n in range(64)]
            return await asyncio.gather(*reads, *writes)

    event.listen(pool, "checkout", count)
    try:
        replies = awaited(rush())
    finally:
        event.remove(pool, "checkout", count)
    assert [reply.status_code for reply in replies] == [200] * 192 + [201] * 64
    assert 1 < max(in_use) <= READING_TURNS + WRITING_TURNS + 1  # And the audit log's thread.


def test_videos_on_their_way_to_a_bucket_leave_turns_for_other_writes(
    app, admin, tmp_path, monkeypatch
):
    (footage := tmp_path / "footage.mp4").write_bytes(b"footage")
    uploads = [admin.upload(footage) for _ in range(WRITING_TURNS)]
    videos = f"/projects/{admin.new_project('surgical')['id']}/videos"
    is_sending, is_over = threading.Event(), threading.Event()

    def send_slowly(*_):
        is_sending.set()
        is_over.wait()
        raise StorageUnavailableError("It has gone away.")

    async def write_meanwhile():
        transport, cookies = httpx.ASGITransport(app), dict(admin.http.cookies)
        url = "http://testserver/api/v1"
        async with httpx.AsyncClient(transport=transport, cookies=cookies, base_url=url) as http:
            adding = asyncio.gather(*(http.post(videos, json={"upload_ids": [x]}) for x in uploads))
            try:
                assert await asyncio.to_thread(is_sending.wait, 60)
                written = await asyncio.wait_for(http.post("/projects", json=other), 60)
            finally:
                is_over.set()
            return [written, *await adding]

    other = {"name": "Made meanwhile", "kind": "capsule"}
    monkeypatch.setattr(Storage, "sending_ahead", send_slowly)
    replies = awaited(write_meanwhile())
    assert [reply.status_code for reply in replies] == [201] + [503] * WRITING_TURNS
    for upload in uploads:
        admin.delete(f"/uploads/{upload}")
