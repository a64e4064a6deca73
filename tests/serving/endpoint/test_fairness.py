import contextlib
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_serving.endpoint.admission import Slots
from factwright_serving.endpoint.state.replicas import Lookout
from factwright_serving.http import guards
from factwright_serving.http.fair_share import has_room
from tests.serving.endpoint.running import Client, serving
from tests.support.helpers import BRIDGE, JOBS
from tests.support.processes import eventually

GREEDY, MODEST = "g" * 20, "m" * 20


@pytest.fixture
def keys(tmp_path):
    (tmp_path / "keys").write_text(f"{GREEDY}\n{MODEST}\n")
    return {"keys_file": tmp_path / "keys"}


def begin_upload(api):
    connection = socket.create_connection((api.base_url.host, api.base_url.port), timeout=30)
    head = f"Host: localhost\r\nAuthorization: Bearer {GREEDY}\r\nContent-Type: application/json\r\nContent-Length: 900"
    connection.sendall(f'POST /v1/checks HTTP/1.1\r\n{head}\r\n\r\n{{"claim": "'.encode())
    return connection


def test_a_key_that_fills_every_slot_and_connection_shuts_no_other_out(tmp_path, keys, server, stall, monkeypatch):
    monkeypatch.setattr(guards, "_OPEN_REQUESTS", 20)
    slow, serve = stall(server, "judge"), keys | {"waiting": 2, "body_seconds": 300}
    with (
        serving(tmp_path, serve=serve, concurrency=2, **server.settings) as api,
        ThreadPoolExecutor(5) as pool,
        contextlib.ExitStack() as uploads,
    ):
        greedy, modest = Client(api.url, GREEDY), Client(api.url, MODEST)
        asked = [pool.submit(greedy.check, f"Greedy {n}.") for n in range(4)]
        eventually(lambda: slow.entered == 2 and modest.metric("waiting") == 2)
        assert "at capacity" in greedy.check("One more.").text
        eventually(lambda: uploads.enter_context(begin_upload(api)) and "Too many" in greedy.get("/v1/jobs/0").text, 30)

        assert modest.check(JOBS, effort="fast").json()["status"] == "done"
        assert modest.finished(modest.submit(BRIDGE, effort="fast").json())["checks"][0]["status"] == "done"
        asked.append(pool.submit(modest.check, "Modest."))
        eventually(lambda: modest.metric("waiting") == 3)
        slow.release.set()
        assert [one.result().status_code for one in asked] == [200] * 5


@pytest.mark.parametrize("trickle", [b"", b"x"])
def test_a_body_that_stalls_or_trickles_is_cut_off(tmp_path, keys, trickle):
    with serving(tmp_path, wait=False, serve=keys | {"body_seconds": 0.5}) as api, begin_upload(api) as connection:
        connection.settimeout(0.1)
        for _ in range(300):
            with contextlib.suppress(TimeoutError):
                reply = connection.recv(1000)
                break
            connection.sendall(trickle)
        assert reply.startswith(b"HTTP/1.1 408")
        assert b"connection: close" in reply


def test_a_slow_but_steady_upload_arrives(tmp_path):
    def body():
        yield b'{"claim": "It is slow."'
        for _ in range(15):
            time.sleep(0.2)
            yield b" " * 4000
        yield b"}"

    with serving(tmp_path, wait=False, serve={"body_seconds": 2}) as api:
        assert api.post("/v1/jobs", content=body(), headers={"Content-Type": "application/json"}).status_code == 202


def test_a_server_that_stops_takes_no_more_checks_and_lets_those_under_way_end(tmp_path, server, stall):
    slow = stall(server, "judge")
    with serving(tmp_path, serve={"drain_seconds": 100}, **server.settings) as api, ThreadPoolExecutor() as pool:
        asked, job = pool.submit(api.check, BRIDGE), api.submit(JOBS).json()
        eventually(lambda: slow.entered == 2)
        drained = api.on_the_loop(api.service.drain())
        eventually(lambda: api.get("/readyz").status_code == 503)
        assert "stopping" in api.check("It is too late.").json()["detail"]
        later = api.submit("It is kept for the next server.").json()
        slow.release.set()
        drained.result()
        assert (asked.result().json()["status"], api.job(job)["status"]) == ("done", "done")
        assert (list(api.events(later)), api.job(later)["status"]) == ([], "queued")


async def test_a_free_slot_goes_to_the_key_that_has_had_least():
    slots = Slots(3, 8)
    places = [slots.join(owner) for owner in "aaaaabbc"]
    order = []
    for place in places[:3]:
        slots.leave(place)
        order += [x for x in places[3:] if x.granted.is_set() and x not in order]
    assert [x.owner for x in order] == ["b", "c", "a"]


@given(st.lists(st.sampled_from("abcd"), max_size=60), st.integers(1, 10))
def test_a_newcomer_always_has_room_and_the_total_stays_bounded(arrivals, capacity):
    held = Counter()
    for caller in arrivals:
        room = has_room(held, caller, 1, capacity)
        assert room or held[caller]
        held[caller] += room
    assert max(held.values(), default=0) <= capacity
    assert held.total() <= sum(-(-capacity // n) for n in range(1, len(held) + 1))


def test_only_a_replica_that_has_been_silent_for_long_is_lost():
    lookout = Lookout(2)
    seen = [lookout.lost({"silent": 7, "slow": slow}) for slow in (1, 1, 2, 2)]
    assert seen == [[], [], ["silent"], ["silent"]]
