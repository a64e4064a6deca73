"""Replicas on real PostgreSQL and S3."""

import collections
import contextlib
import json
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from factwright_core.settings.sections import ServeSettings
from factwright_serving.endpoint.state import checks, tables
from factwright_serving.endpoint.state.opening import open_state
from factwright_serving.http.listening import free_port
from tests.serving.endpoint.running import Client, serving
from tests.support import shared_servers
from tests.support.helpers import BRIDGE, CORPUS, JOBS, ROOT
from tests.support.processes import eventually
from tests.support.samples import unpacked

pytestmark = pytest.mark.skipif(
    bool(shared_servers.MISSING), reason="PostgreSQL and SeaweedFS are not on the PATH. .ci/run installs them."
)

PICTURE = (ROOT / "examples" / "pictures" / "post.jpg").read_bytes()


@pytest.fixture(scope="module")
def servers():
    with pytest.MonkeyPatch.context() as patch, shared_servers.running() as both:
        for name, value in shared_servers.CREDENTIALS.items():
            patch.setenv(name, value)
        yield both


@pytest.fixture
def shared(servers):
    return shared_servers.Shared(*servers)


@pytest.fixture
def replica(shared, server, tmp_path):
    """Starts one more. All have the same data folder, as on one machine."""
    return lambda serve=None, **more: serving(tmp_path, serve=shared.serve | (serve or {}), **server.settings, **more)


def statuses(job):
    return [item["status"] for item in job["checks"]]


def test_every_job_ends_once_though_a_replica_is_killed_and_the_database_restarts(
    shared, replica, server, stall, tmp_path
):
    slow, claims = stall(server, "judge"), [f"The bridge opened in {1900 + n}." for n in range(12)]
    settings = {"serve": shared.serve, "concurrency": 3, **server.settings}
    command = [sys.executable, "-m", "tests.serving.endpoint.replica", tmp_path, json.dumps(settings)]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process,
        replica({"takeover_seconds": 4}, concurrency=3) as second,
        ThreadPoolExecutor() as pool,
    ):
        first = Client(process.stdout.readline().strip())
        done = first.finished(first.submit(JOBS, effort="fast").json())
        jobs = [(first, second)[n % 2].submit(claim).json() for n, claim in enumerate(claims)]
        followed = pool.submit(lambda: list(second.events(jobs[-1])))
        eventually(lambda: slow.entered == 4)
        running = [x["checks"][0]["id"] for x in jobs if second.job(x)["status"] == "running"]
        traces = [(one, f"/v1/checks/{check}/trace") for check in running for one in (first, second)]
        eventually(lambda: all("research" in one.get(path).text for one, path in traces))
        process.kill()
        eventually(lambda: slow.left == 2)

        shared.postgres.stop()
        slow.release.set()
        assert second.submit("It is refused.").status_code == 503
        eventually(lambda: second.get("/readyz").status_code == 503)
        shared.postgres.start()
        ended = [second.finished(job) for job in jobs]
        assert [name for name, _ in followed.result() if name != "progress"] == ["result", "end"]
        with replica() as third:
            assert [third.job(job) for job in (*jobs, done)] == [*ended, done]
            assert all(third.get(f"/v1/checks/{x['checks'][0]['id']}/trace").json()["spans"] for x in ended)
    assert [statuses(job) for job in ended] == [["done"]] * 12
    assert shared.rows("SELECT count(*), sum(crashes) FROM checks JOIN results ON id = check_id") == [(13, 2)]
    judged, planned = (collections.Counter(x.claim for x in server.asked(name)) for name in ("judge", "opening"))
    assert sorted(judged.values()) == [1] * 10 + [2] * 2
    assert set(planned.values()) == {1}


def test_replicas_share_the_cache_idempotency_keys_limits_and_records(shared, replica, server):
    with replica({"requests_per_minute": 30}) as one, replica({"requests_per_minute": 30}) as other:
        claim = "Unemployment in Verland rose to 12 percent in 2025.\0 ✓"
        with ThreadPoolExecutor() as pool:
            asked = [pool.submit(x.check, claim, effort="fast") for x in (one, other) * 2]
            sent = [
                pool.submit(x.submit, claim, effort="fast", headers={"Idempotency-Key": "k"}) for x in (one, other) * 2
            ]
        (check,) = {x.result().json()["id"] for x in asked}
        (job,) = {x.result().json()["id"] for x in sent}
        assert [(x["id"], x["claim"]) for x in other.job({"id": job})["checks"]] == [(check, claim)]
        assert "hit" in other.check(claim, effort="fast").headers["cache-status"]
        assert other.submit(BRIDGE, headers={"Idempotency-Key": "k"}).status_code == 409
        assert other.get("/v1/checks/%00").status_code == other.get("/ui/run?run=%00").status_code == 404

        for path in (f"/v1/checks/{check}/trace", f"/ui/claim?run={check}", "/ui/runs"):
            assert one.get(path).json() == other.get(path).json()
            assert check in one.get(path).text
        assert 429 in [x.get(f"/v1/checks/{check}").status_code for x in (one, other) * 14]  # neither has had 30


def test_an_article_is_the_same_on_every_replica_and_retention_empties_the_bucket(shared, tmp_path):
    with serving(tmp_path, serve=shared.serve) as one, serving(tmp_path, serve=shared.serve) as other:
        check = one.check(JOBS, effort="fast").json()["id"]
        with ThreadPoolExecutor() as pool:
            first, second = pool.map(lambda x: x.get(f"/v1/checks/{check}/article").json(), (one, other))
        assert first == second
        assert "4.1 percent" in first["markdown"]
    assert {name.split("/")[1] for name in shared.objects()} == {check}
    shared.rows("UPDATE checks SET ended = 1")
    with serving(tmp_path, serve=shared.serve, wait=False):
        eventually(lambda: not shared.objects(), 20)
    assert not list((tmp_path / "data").glob("replica-*"))


def test_another_replica_streams_a_check_keeps_it_wanted_and_cancels_it(replica, server, stall):
    slow = stall(server, "judge")
    with replica() as holder:
        kept, dropped = (holder.submit(claim).json() for claim in (BRIDGE, JOBS))
        eventually(lambda: slow.entered == 2)
        with replica() as other, ThreadPoolExecutor() as pool:
            assert next(data for name, data in other.events(kept) if name == "progress" and data["evidence"])
            waiting = pool.submit(other.check, BRIDGE)
            eventually(lambda: other.metric('cache_lookups_total{outcome="shared"}'))
            assert {other.post(f"/v1/jobs/{x['id']}/cancel").json()["status"] for x in (kept, dropped)} == {"cancelled"}
            eventually(lambda: slow.left == 1, 20)
            slow.release.set()
            assert waiting.result().json()["id"] == kept["checks"][0]["id"]
    assert (slow.entered, slow.left) == (2, 1)


def test_a_replica_that_stops_hands_over_its_checks_with_their_uploads(shared, replica, server, stall):
    slow = stall(server, "judge")
    with contextlib.ExitStack() as later:
        with replica(media={"geolocator": ""}) as old:
            job = old.post("/v1/jobs", data={"claim": "The harbour froze."}, files={"media": PICTURE}).json()
            eventually(lambda: slow.entered)
            new, before = later.enter_context(replica(media={"geolocator": ""})), len(server.calls)
        slow.release.set()
        assert statuses(new.finished(job)) == ["done"]
    assert [call.name for call in server.calls[before:]] == ["judge"]
    assert shared.rows("SELECT crashes FROM checks") == [(0,)]
    assert len(shared.objects()) == 1


def test_a_replica_that_was_taken_for_lost_cannot_end_the_check_again(shared, replica, server, stall):
    slow = stall(server, "judge")
    with replica() as api:
        job = api.submit(BRIDGE).json()
        eventually(lambda: slow.entered)
        shared.rows("UPDATE checks SET replica = 'another'")
        slow.release.set()
        eventually(lambda: not api.metric("running"), 20)
        assert (statuses(api.job(job)), shared.rows("SELECT * FROM results")) == (["running"], [])


def test_a_verdict_is_given_while_the_database_is_down_and_stored_afterwards(shared, replica, server, stall):
    slow = stall(server, "judge")
    with replica() as api, ThreadPoolExecutor() as pool:
        asked = pool.submit(api.check, BRIDGE)
        eventually(lambda: slow.entered)
        shared.postgres.stop()
        slow.release.set()
        result = asked.result().json()
        shared.postgres.start()
        assert eventually(lambda: (x := api.get(f"/v1/checks/{result['id']}")).is_success and x.json(), 30) == result


def test_storage_that_hangs_holds_up_neither_verdicts_nor_jobs(shared, replica):
    with replica() as api, ThreadPoolExecutor(10) as pool:
        shared.seaweed.process.send_signal(signal.SIGSTOP)
        try:
            results = list(pool.map(lambda n: api.check(f"The bridge opened in 19{n}1.").json(), range(10)))
            job = api.submit(JOBS).json()
        finally:
            shared.seaweed.process.send_signal(signal.SIGCONT)
        assert statuses(api.finished(job)) == ["done"]
        eventually(lambda: [api.get(f"/v1/checks/{x['id']}").json() for x in results] == results, 30)


def test_a_check_that_a_request_waits_for_is_taken_over_before_the_backlog(shared, replica, server, stall):
    slow = stall(server, "judge")
    with replica({"takeover_seconds": 2}, concurrency=2) as api, ThreadPoolExecutor() as pool:
        job = api.submit("First.", "Second.", "Third.").json()
        eventually(lambda: slow.entered)
        shared.rows(f"UPDATE checks SET replica = 'killed' WHERE id = '{job['checks'][2]['id']}'")
        asked = pool.submit(api.check, "Third.")
        eventually(
            lambda: shared.rows("SELECT 1 FROM checks JOIN waiters ON checks.id = check_id AND checks.replica IS NULL"),
            30,
        )
        slow.release.set()
        assert asked.result().json()["status"] == "done"
        api.finished(job)
    assert [call.claim for call in server.asked("judge")] == ["First.", "Third.", "Second."]


def test_a_move_is_repeated_after_a_cancellation_and_refuses_an_emptied_database(shared, cli, tmp_path):
    folder = unpacked("release-0.3/endpoint", tmp_path / "old")
    cli("move-data", "--data", folder, *shared.flags)
    with open_state(ServeSettings(data=str(tmp_path), **shared.serve)) as state, state.database.transaction("") as db:
        assert len(checks.cancel_job(db, *shared.rows("SELECT id FROM jobs")[0])) == 2
    assert cli("move-data", "--data", folder, *shared.flags, "--json").json == {"checks": 0, "jobs": 0}
    (folder / "endpoint.sqlite").write_bytes(b"")
    for command in ("move-data", "--data", folder, *shared.flags), ("serve", "--data", folder):
        assert "missing or empty" in cli(*command, code=2).err


def test_a_data_folder_of_0_3_is_moved_whole_and_left_as_it_was(shared, cli, tmp_path):
    folder = unpacked("release-0.3/endpoint", tmp_path / "old")
    with contextlib.closing(sqlite3.connect(folder / "endpoint.sqlite")) as db:
        (job,) = db.execute("SELECT id FROM jobs").fetchone()
        check, result = db.execute("SELECT check_id, json FROM results").fetchone()
    before = (folder / "endpoint.sqlite").read_bytes()
    assert cli("move-data", "--data", folder, *shared.flags, "--json").json == {"checks": 3, "jobs": 1}
    assert cli("move-data", "--data", folder, *shared.flags, "--json").json == {"checks": 0, "jobs": 0}
    assert (folder / "endpoint.sqlite").read_bytes() == before
    with serving(tmp_path, serve=shared.serve | {"retention_days": 1e6}) as api:
        again = api.check(JOBS, {"Idempotency-Key": "first"}, effort="fast").json()
        assert (again["id"], again["verdict"]["rationale"]) == (check, json.loads(result)["verdict"]["rationale"])
        page = folder / "checks" / check / "articles" / "articles.jsonl"
        assert api.get(f"/v1/checks/{check}/article").json()["article"]["id"] == json.loads(page.read_text())["id"]
        assert api.get(f"/v1/checks/{check}/trace").json()["spans"]
        assert statuses(api.finished({"id": job})) == ["done", "done"]


def test_an_input_is_read_on_one_replica_and_its_claims_are_chosen_on_another(shared, tmp_path):
    with serving(tmp_path / "first", serve=shared.serve) as api:
        job = api.finished(api.post("/v1/inputs", json={"from": JOBS, "check": 0, "effort": "fast"}).json())
    with serving(tmp_path / "second", serve=shared.serve) as api:
        chosen = api.post(f"/v1/jobs/{job['id']}/checks", json={"claims": [{"number": 0}]}).json()
        assert api.finished(chosen)["report"]["summary"] == "1 claim checked: 1 false."


def test_a_check_is_revised_on_another_replica_and_given_to_a_key(shared, tmp_path):
    with serving(tmp_path / "first", serve=shared.serve) as api:
        first = api.check(f"{JOBS}\0", effort="fast").json()
    (tmp_path / "keys").write_text(f"ada {'a' * 20}")
    keys = {"keys_file": tmp_path / "keys", "give_checks_to": "ada"}
    with serving(tmp_path / "second", serve=shared.serve | keys) as api:
        ada = Client(api.url, "a" * 20)
        revised = ada.revise(first, strike=[item["id"] for item in first["evidence"]], rating="false").json()
        assert (revised["verdict"]["label"], ada.get("/v1/ratings").status_code) == ("unknown", 200)
        assert [x["parent"] for x in ada.get("/ui/history?search=VERLAND").json()["entries"]] == [first["id"], None]


def test_a_database_and_a_bucket_of_format_2_open(shared, tmp_path):
    sample = unpacked("replicas-format-2", tmp_path / "sample")
    shared.rows((sample / "database.sql").read_text())
    for file in sample.glob("checks/*/*.tar"):
        shared.store.put(file.relative_to(sample).as_posix(), file)
    ended, queued = ({"id": x} for (x,) in shared.rows("SELECT id FROM jobs ORDER BY created"))
    with serving(tmp_path, serve=shared.serve | {"retention_days": 1e6}) as api:
        (item,) = api.job(ended)["checks"]
        assert item["result"]["verdict"]["label"] == "false"
        assert api.get(f"/v1/checks/{item['id']}/trace").json()["spans"]
        assert api.finished(queued)["checks"][0]["result"]["verdict"]["label"] == "true"


def test_the_migrations_make_the_tables_that_the_code_expects_and_a_newer_format_is_refused(shared, cli, tmp_path):
    for serve in (shared.serve, {}):
        with open_state(ServeSettings(data=str(tmp_path), **serve)) as state, state.database.transaction() as db:
            differences = compare_metadata(MigrationContext.configure(db), tables.metadata)
            assert [x for x in differences if x[0] != "remove_index"] == []
            db.execute(sqlalchemy.text("UPDATE alembic_version SET version_num = '99'"))
    assert "format 99" in cli("serve", "--data", tmp_path, *shared.flags, code=2).err


def test_wrong_addresses_are_explained_without_the_password(shared, cli, tmp_path, monkeypatch):
    def refusal(**wrong):
        flags = [x for name, url in (shared.serve | wrong).items() if url for x in ("--set", f"serve.{name}={url}")]
        said = cli("serve", "--data", tmp_path, *flags, code=2).err
        assert "not-a-secret" not in said
        return said

    assert "or neither" in refusal(storage=None)
    assert "serve.replicas" in refusal(storage=None, database=None, replicas=2)
    assert "postgresql://USER" in refusal(database="desk:not-a-secret@127.0.0.1")
    assert '"nowhere" does not exist' in refusal(database=shared.postgres.url("nowhere"))
    assert "s3://BUCKET" in refusal(storage="desk")
    assert "not in the URL" in refusal(storage="s3://desk:not-a-secret@desk")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "another")
    assert "cannot be written" in refusal()
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    assert "needs credentials" in refusal()


@pytest.mark.slow
def test_two_replicas_on_ray_serve_are_updated_without_a_failed_request(shared, tmp_path):
    (tmp_path / "keys").write_text(key := "k" * 20)
    serve = shared.serve | {"data": str(tmp_path), "keys_file": str(tmp_path / "keys"), "replicas": 2}
    port = free_port("127.0.0.1", 0)
    command = [
        sys.executable,
        "-m",
        "tests.serving.endpoint.updated",
        port,
        json.dumps({"corpus": str(CORPUS), "serve": serve}),
    ]
    with subprocess.Popen(
        map(str, command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT
    ) as host:
        assert "deployed\n" in host.stdout
        api, old = Client(f"http://127.0.0.1:{port}", key), set(shared.rows("SELECT id FROM replicas"))
        print(file=host.stdin, flush=True)
        replies, jobs, deadline = [], [], time.monotonic() + 400
        while len(now := set(shared.rows("SELECT id FROM replicas"))) < 2 or now & old:
            assert time.monotonic() < deadline
            replies.append(api.check(f"The bridge opened in {1000 + len(replies)}.", effort="fast"))
            jobs.append(api.submit(f"The ferry ran in {1000 + len(jobs)}.", effort="fast").json())
        assert len(old) == 2
        assert {(x.status_code, x.json()["status"]) for x in replies} == {(200, "done")}
        assert {statuses(api.finished(job))[0] for job in jobs} == {"done"}
        assert shared.rows("SELECT sum(crashes) FROM checks") == [(0,)]
