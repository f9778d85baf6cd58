import asyncio

import httpx
import pytest
from sqlalchemy import event

from endoloop.kit.db import READING_TURNS, WRITING_TURNS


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
        replies = asyncio.run(rush())
    finally:
        event.remove(pool, "checkout", count)
    assert [reply.status_code for reply in replies] == [200] * 192 + [201] * 64
    assert 1 < max(in_use) <= READING_TURNS + WRITING_TURNS + 1  # And the audit log's thread.
