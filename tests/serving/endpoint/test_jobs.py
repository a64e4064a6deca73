import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from factwright_core.errors import InputError
from factwright_core.settings.sections import ServeSettings
from factwright_serving.endpoint.state.opening import open_state
from tests.serving.endpoint.running import Client, serving
from tests.support.helpers import BRIDGE, JOBS, ROOT
from tests.support.processes import eventually
from tests.support.samples import unpacked


@contextlib.contextmanager
def database(folder):
    with contextlib.closing(sqlite3.connect(folder / "data" / "endpoint.sqlite")) as db, db:
        yield db


def opened(folder):
    return open_state(ServeSettings(data=str(folder / "data")))


def statuses(job):
    return [item["status"] for item in job["checks"]]


def test_a_batch_is_followed_by_events_and_polled(api):
    reply = api.submit(BRIDGE, JOBS, BRIDGE)
    job = reply.json()
    assert (reply.status_code, reply.headers["location"]) == (202, f"/v1/jobs/{job['id']}")
    ids = [item["id"] for item in job["checks"]]
    assert ids[0] == ids[2] != ids[1]

    events = list(api.events(job))
    results = [data for name, data in events if name == "result"]
    assert sorted(x["id"] for x in results) == sorted(ids)
    assert (events[-1][0], events[-1][1]["status"]) == ("end", "done")
    assert [item["result"]["claim"] for item in api.job(job)["checks"]] == [BRIDGE, JOBS, BRIDGE]
    assert len(api.model.asked("judge")) == 2
    assert [data for name, data in api.events(job, **{"Last-Event-ID": "2"}) if name == "result"] == results[2:]

    cached = api.post("/v1/jobs", json={"claim": JOBS}).json()
    assert (cached["status"], cached["checks"][0]["id"]) == ("done", ids[1])


def test_progress_arrives_before_the_verdict(api, stall):
    slow = stall(api.model, "judge")
    job = api.submit("The bridge opened in 1932.").json()
    events = api.events(job)
    progress = next(data for name, data in events if name == "progress" and data["evidence"])
    assert progress["checks"]
    assert progress["id"] == job["checks"][0]["id"]
    assert api.job(job)["status"] == "running"
    assert api.get(f"/v1/checks/{progress['id']}").status_code == 409
    assert api.get(f"/v1/checks/{progress['id']}/trace").json()["spans"]
    slow.release.set()
    assert [name for name, _ in events if name != "progress"] == ["result", "end"]


def test_cancelling_keeps_what_has_ended_and_what_another_job_wants(api, stall):
    done = api.check("The ferry runs at night.", effort="fast").json()
    slow = stall(api.model, "judge")
    claims = [{"claim": done["claim"], "effort": "fast"}, {"claim": "It is shared."}, {"claim": "It is not."}]
    job, other = api.post("/v1/jobs", json={"claims": claims}).json(), api.submit("It is shared.").json()
    eventually(lambda: slow.entered == 2)
    cancelled = api.post(f"/v1/jobs/{job['id']}/cancel").json()
    assert (cancelled["status"], statuses(cancelled)) == ("cancelled", ["done", "cancelled", "cancelled"])
    assert cancelled["checks"][0]["result"] == done
    eventually(lambda: slow.left == 1, 20)
    slow.release.set()
    assert statuses(api.finished(other)) == ["done"]
    assert api.job(job) == api.post(f"/v1/jobs/{job['id']}/cancel").json() == cancelled
    assert api.post(f"/v1/jobs/{other['id']}/cancel").json()["status"] == "done"


def test_an_idempotency_key_makes_one_job(api):
    with ThreadPoolExecutor() as pool:
        jobs = list(pool.map(lambda _: api.submit("Once.", headers={"Idempotency-Key": "k"}).json(), range(4)))
    assert len({job["id"] for job in jobs}) == 1
    assert api.submit("Twice.", headers={"Idempotency-Key": "k"}).status_code == 409
    api.finished(jobs[0])


def test_queued_jobs_survive_a_restart_and_no_committed_call_is_repeated(tmp_path, server, stall):
    slow, settings = stall(server, "judge"), {**server.settings, "concurrency": 2}
    picture = (ROOT / "examples" / "pictures" / "post.jpg").read_bytes()
    with serving(tmp_path, **settings) as first:
        batch = first.submit(BRIDGE, JOBS, headers={"Idempotency-Key": "k"}).json()
        upload = first.post("/v1/jobs", data={"claim": "Ice.", "effort": "fast"}, files={"media": picture}).json()
        eventually(lambda: slow.entered)
        assert statuses(first.job(batch)) == ["running", "queued"]
    before = len(server.calls)
    slow.release.set()
    with serving(tmp_path, **settings) as second:
        assert statuses(second.finished(batch)) == ["done", "done"]
        assert any(x["match"] for x in second.finished(upload)["checks"][0]["result"]["evidence"])
        assert second.submit(BRIDGE, JOBS, headers={"Idempotency-Key": "k"}).json()["id"] == batch["id"]
    assert [call.name for call in server.calls[before:] if call.claim == BRIDGE] == ["judge"]


def test_other_settings_empty_the_cache_and_start_unfinished_checks_over(tmp_path, server, stall):
    with serving(tmp_path, **server.settings) as first:
        old = first.check(JOBS, effort="fast").json()
        slow = stall(server, "judge")
        job = first.submit(BRIDGE).json()
        eventually(lambda: slow.entered)
    slow.release.set()
    with serving(tmp_path, labels="averitec", **server.settings) as second:
        assert second.finished(job)["checks"][0]["result"]["verdict"]["label"] == "Supported"
        assert second.check(JOBS, effort="fast").json()["verdict"]["label"] == "Refuted"
        assert second.get(f"/v1/checks/{old['id']}").json() == old


def test_a_claim_that_keeps_bringing_the_server_down_is_given_up(tmp_path, server, stall):
    slow = stall(server, "judge")
    with serving(tmp_path, **server.settings) as first:
        job = first.submit(BRIDGE).json()
        eventually(lambda: slow.entered)
    with database(tmp_path) as db:
        db.execute("UPDATE checks SET status = 'running', replica = 'killed', crashes = 4")
    with serving(tmp_path, **server.settings) as second:
        assert "went down 5 times" in second.finished(job)["checks"][0]["result"]["error"]


def test_keys_take_turns(tmp_path, server, stall):
    (keys := tmp_path / "keys").write_text(f"{'a' * 16}\n{'b' * 16}\n")
    slow = stall(server, "judge")
    with serving(tmp_path, serve={"keys_file": keys}, concurrency=2, **server.settings) as api:
        big, small = Client(api.url, "a" * 16), Client(api.url, "b" * 16)
        batch = big.submit("Big one.", "Big two.", "Big three.").json()
        eventually(lambda: slow.entered)
        small.submit("Small.")
        slow.release.set()
        big.finished(batch)
    assert [call.claim for call in server.asked("judge")] == ["Big one.", "Small.", "Big two.", "Big three."]


def test_the_cache_and_the_record_each_have_their_lifetime(tmp_path):
    with serving(tmp_path, serve={"cache_seconds": 100, "retention_days": 1}) as api:

        def age(seconds):
            with database(tmp_path) as db:
                for table in ("checks", "jobs"):
                    db.execute(f"UPDATE {table} SET ended = ended - ?", (seconds,))

        job = api.finished(api.submit(BRIDGE, effort="fast").json())
        old = job["checks"][0]["id"]
        age(90)
        assert api.check(BRIDGE, effort="fast").json()["id"] == old
        age(86_000)
        new = api.check(BRIDGE, effort="fast").json()["id"]
        assert new != old
        age(1000)
    with serving(tmp_path, serve={"retention_days": 1}) as api:
        eventually(lambda: [x.name for x in (tmp_path / "data" / "checks").iterdir()] == [new], 20)
        found = [api.get(f"/v1/{x}").status_code for x in (f"jobs/{job['id']}", f"checks/{old}", f"checks/{new}")]
    assert found == [404, 404, 200]


@pytest.mark.parametrize("version", [1, 2])
def test_a_data_folder_of_any_format_opens_and_a_newer_one_is_refused(tmp_path, version):
    unpacked(f"endpoint-format-{version}", tmp_path / "data")
    with database(tmp_path) as db:
        ended, queued = ({"id": x} for (x,) in db.execute("SELECT id FROM jobs ORDER BY created"))
    with serving(tmp_path, serve={"retention_days": 1e6}) as api:
        (item,) = api.job(ended)["checks"]
        assert item["result"]["verdict"]["label"] == "false"
        assert api.get(f"/v1/checks/{item['id']}/trace").json()["spans"]
        assert api.finished(queued)["checks"][0]["result"]["verdict"]["label"] == "true"
        with pytest.raises(InputError, match="in use by another server"), opened(tmp_path):
            pass
    with database(tmp_path) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format 99"), opened(tmp_path):
        pass
