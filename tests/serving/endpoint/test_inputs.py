"""Jobs that begin with a post, a link or a file."""

from tests.serving.endpoint.running import Client, serving
from tests.support.desk import BINS, PAGES, finding, found
from tests.support.helpers import BRIDGE, JOBS, ROOT, write_corpus
from tests.support.processes import eventually
from tests.support.samples import unpacked

POST = f"{BRIDGE} {JOBS} What a disgrace."
FOUND = finding(found(JOBS, 2, worth=90), found(BRIDGE, 1), found("It is a disgrace.", 3, kind="opinion"))


def begin(api, words=POST, headers=None, **fields):
    return api.post("/v1/inputs", json={"from": words, **fields}, headers=headers)


def choose(api, job, *claims):
    return api.post(f"/v1/jobs/{job['id']}/checks", json={"claims": claims})


def test_a_job_finds_the_claims_checks_the_worthiest_and_reports(api):
    api.model.habits["extract"] = lambda call: FOUND
    job = begin(api, headers={"Idempotency-Key": "post"}, check=1, claimant="Ada Lund").json()
    assert [name for name, _ in api.events(job) if name != "progress"] == ["extraction", "result", "end"]
    assert [name for name, _ in api.events(job, **{"Last-Event-ID": "1"}) if name != "progress"] == ["result", "end"]
    ended = api.job(job)
    (check,), (checked, left, opinion) = ended["checks"], ended["report"]["claims"]
    assert checked["result"] == check["result"] and check["claim"] == JOBS
    assert 'made_by="Ada Lund"' in api.model.asked("judge")[0].prompt
    assert (left["unchecked"], opinion["checkable"]) == ("Only the worthiest claim was checked.", False)
    assert begin(api, headers={"Idempotency-Key": "post"}, check=1, claimant="Ada Lund").json()["id"] == job["id"]
    assert [x["name"] for x in api.get("/ui/runs").json()["entries"]] == [check["id"]]

    again = api.finished(begin(api, claimant="Ada Lund").json())
    assert [x["claim"] for x in again["checks"]] == [JOBS, BRIDGE] and again["checks"][0]["id"] == check["id"]


def test_a_person_chooses_and_rewords_and_the_picture_goes_with_its_claim(api):
    api.model.habits["extract"] = lambda call: finding(
        found("Skarne froze.", 1, about_media=True), found("Tax rose.", 1)
    )
    picture = ("ice.JPG", (ROOT / "examples" / "pictures" / "post.jpg").read_bytes())
    job = api.finished(
        api.post("/v1/inputs", data={"from": "Look at this.", "check": 0}, files={"media": picture}).json()
    )
    assert job["checks"] == [] and [x["unchecked"] for x in job["report"]["claims"]] == ["It was not chosen."] * 2
    chosen = api.finished(choose(api, job, {"number": 0, "claim": "The harbour froze in 2026."}).json())
    first, second = chosen["report"]["claims"]
    assert (first["claim"], first["result"]["status"], second["result"]) == ("The harbour froze in 2026.", "done", None)
    assert api.model.asked("judge")[0].images and len(api.model.asked("extract")) == 1
    assert [choose(api, job, *x).status_code for x in ([{"number": 2}], [{"number": 1}] * 2, [])] == [409, 409, 422]
    assert choose(api, job, {"number": 2**70}).status_code == 422
    assert choose(api, api.submit(BRIDGE, effort="fast").json(), {"number": 0}).status_code == 409


def test_files_are_read_from_the_request_and_never_from_the_server(api):
    api.model.habits["extract"] = lambda call: finding()
    api.finished(api.post("/v1/inputs", files={"from": ("speech.txt", "Tax rose by 7%.".encode("utf-16"))}).json())
    api.finished(begin(api, str(PAGES)).json())
    uploaded, named = api.model.asked("extract")
    assert "Tax rose by 7%." in uploaded.prompt and "Dunmarrow" not in named.prompt
    broken = api.finished(api.post("/v1/inputs", files={"from": ("../a.pdf", b"%PDF-1.4 and no more")}).json())
    assert broken["report"]["error"].startswith("../a.pdf cannot be read")
    assert "allow_private" in api.finished(begin(api, api.model.url).json())["report"]["error"]
    assert [begin(api, x).status_code for x in ("a" * 500_001, " ")] == [413, 400]
    assert "/v1/inputs" in api.post("/v1/checks", json={"from": POST}).json()["detail"]


def test_an_input_outlives_a_restart_can_be_cancelled_and_is_its_keys_own(server, stall, tmp_path):
    keys = "a" * 20, "b" * 20
    (tmp_path / "keys").write_text("\n".join(keys))
    server.habits["extract"] = lambda call: FOUND
    held, serve = stall(server, "extract"), {"keys_file": tmp_path / "keys", "queued": 12}
    with serving(tmp_path, serve=serve, **server.settings) as api, Client(api.url, keys[0]) as own:
        kept, dropped = begin(own).json(), begin(own).json()
        eventually(lambda: held.entered == 2, 60)
        assert begin(own).status_code == 429  # each stands for the five claims that it may bring
        assert choose(own, kept, {"number": 0}).status_code == 409
        assert own.post(f"/v1/jobs/{dropped['id']}/cancel").json()["report"] is None
        eventually(lambda: held.left, 60)
    held.release.set()
    with serving(tmp_path, serve=serve, **server.settings) as api, Client(api.url, keys[0]) as own:
        assert own.finished(kept)["report"]["summary"] == "2 claims checked: 2 true. Not checkable: 1 opinion."
        assert choose(Client(api.url, keys[1]), kept, {"number": 0}).status_code == 404


def test_a_running_server_follows_its_archive_and_forgets_cached_verdicts(tmp_path):
    archive = write_corpus(tmp_path / "archive.jsonl", {"url": "https://desk.example/1", "claim": JOBS})
    with serving(tmp_path, archive=archive, corpus=PAGES) as api:
        assert api.check(BINS, effort="fast").json()["verdict"]["label"] == "unknown"
        write_corpus(archive, {"url": "https://desk.example/2", "claim": BINS, "rating": "Pants on Fire"})
        result = eventually(lambda: (x := api.check(BINS, effort="fast").json())["matches"] and x, 60)
        assert (result["verdict"]["label"], result["matches"][0]["rating"]) == ("false", "Pants on Fire")


def test_the_inputs_in_a_data_folder_of_format_3_open(tmp_path):
    unpacked("endpoint-format-3", tmp_path / "data")
    with serving(tmp_path, serve={"retention_days": 1e6}) as api:
        ended, queued = ({"id": x} for (x,) in api.rows("SELECT id FROM jobs ORDER BY created"))
        assert api.job(ended)["report"]["summary"] == "1 claim checked: 1 false."
        assert api.finished(queued)["report"]["summary"] == "1 claim checked: 1 true."
