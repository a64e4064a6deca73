import asyncio

import pytest

from factwright_cluster.runtime.bundling import Bundler


class Slow:
    def __init__(self):
        self.calls = []

    async def __call__(self, bundle):
        self.calls.append(bundle)
        await asyncio.sleep(0.01)
        if b"lost" in bundle:
            raise ConnectionError
        return [ValueError() if data == b"bad" else data[:9] for data in bundle]


async def test_messages_share_calls_and_each_gets_its_own_answer():
    bundler, messages = Bundler(actor := Slow()), [*(b"%d" % n for n in range(100)), bytes(2_000_000), b"bad", b"last"]
    *answers, large, bad, last = await asyncio.gather(*map(bundler.send, messages), return_exceptions=True)
    assert (answers, large, type(bad), last) == (messages[:100], bytes(9), ValueError, b"last")
    assert [data for call in actor.calls for data in call] == messages
    assert len(actor.calls) < 10
    assert [bytes(2_000_000)] in actor.calls


async def test_a_message_goes_through_though_its_sender_gives_up_and_a_lost_call_stops_no_other():
    bundler = Bundler(actor := Slow())
    given_up = asyncio.create_task(bundler.send(b"commit"))
    await asyncio.sleep(0)
    given_up.cancel()
    with pytest.raises(ConnectionError):
        await bundler.send(b"lost")
    assert await bundler.send(b"next") == b"next"
    assert b"commit" in actor.calls[0]
