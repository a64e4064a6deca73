"""A learned pool at work: the probe, assembled checks, and priors in the sourcing step."""

import json
import re

import msgspec
import pytest

from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_actors.planner import router
from factwright_actors.planner.agent import reasoner_for
from factwright_cluster.runtime import actor_pools
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.errors import InputError
from factwright_core.messages.journal import CloseRun
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_core.settings.setup import Setup
from factwright_record.run_folder import open_record
from tests.support.helpers import CORPUS, JOBS, node, write_blueprint
from tests.support.in_process import start_in_process
from tests.support.model_server import opening

QUOTE = 'The mayor said "the ferry is a waste of money".'


def setup_of(pool, **settings):
    return load_setup(load_settings({"corpus": CORPUS, "guidance": pool, **settings}))


@pytest.fixture
def route(pool, tmp_path):
    async def one(text, media=(), **settings):
        setup = setup_of(pool, **settings)
        with open_record(tmp_path / "run"):
            async with start_in_process(setup, actor_pools.services(setup.settings)) as actors:
                ctx = Context(actors, Header(run=str(tmp_path / "run")))
                dossier = Dossier(claim=Claim(id="0", text=text, media=media), blueprint="")
                opened = await reasoner_for(setup).open(ctx, dossier, await router.shortlist(ctx, setup, dossier.claim))
                await ctx.call(CloseRun())
        return opened.blueprint

    return one


@pytest.mark.parametrize(
    ("routing", "asked"),
    [
        ({"method": "probe", "confidence": 1}, False),
        ({"method": "hybrid", "confidence": 0.4}, False),
        ({"method": "hybrid", "confidence": 1}, True),
        ({"confidence": 1}, True),
        ({"method": "model", "confidence": 0.01}, True),
    ],
)
async def test_who_routes(route, server, routing, asked):
    server.first("opening", opening(procedure="generic"))
    chosen = await route(QUOTE, routing=routing, **server.settings)
    assert (chosen.name, "Procedures:" in server.calls[0].prompt) == (
        "generic" if asked else "quote_verification",
        asked,
    )


async def test_the_probe_chooses_only_among_eligible_blueprints(route):
    text = "A photo shows the harbour under water."
    assert (await route(text, media=("a.jpg",))).name == "reverse_image_search"
    assert (await route(text)).name != "reverse_image_search"


async def test_a_blueprint_that_a_person_added_gets_its_chance(route, server, pool):
    write_blueprint(pool, node("a"), name="mine")
    await route(QUOTE, routing={"method": "probe"}, **server.settings)
    assert re.findall(r"^(\w+): ", server.calls[0].prompt, re.MULTILINE) == ["quote_verification", "mine"]


async def test_checks_are_assembled_for_each_claim(route, pool):
    async def checks(text, **more):
        blueprint = await route(text, routing={"method": "checks", "checks": 2}, **more)
        return [check.id for check in blueprint.required_checks]

    assert (await checks(JOBS))[0] == "figure_holds"
    assert (await checks(QUOTE))[0] == "exact_words"
    assert (await checks("A photo shows a fire.", media=("a.jpg",)))[0] == "same_occasion"
    assert "same_occasion" not in await checks("A photo shows a fire.")
    with (pool / "learned" / "checks.yaml").open("a") as library:
        library.write("- {id: mine, description: Mine., actions: [{action: web_search}]}\n")
    assert (await checks(JOBS))[:2] == ["mine", "figure_holds"]


async def test_a_check_follows_assembled_checks_and_is_told_where_to_look(web, server, pool):
    result = await web.check(JOBS, guidance=pool, routing={"method": "checks"}, **server.settings)
    assert (result.status, result.blueprint) == ("done", "assembled")
    assert "figure_holds" in {check.id for check in result.checks}
    prompt = server.asked("research")[0].prompt
    assert "such claims: statistics.verland.example" in prompt
    assert "Kinds of source that have settled such claims: statistics" in prompt


def test_a_run_can_store_what_was_learned_and_depends_on_it(pool):
    setup = setup_of(pool)
    assert msgspec.json.decode(msgspec.json.encode(setup), type=Setup).learned == setup.learned
    assert setup.identity() != setup_of(pool, routing={"method": "checks"}).identity()
    assert setup_of(pool / "Strategy.md").identity().items() >= {"learned": None, "routing": None}.items()


def test_what_cannot_work_is_refused_with_its_cure(pool, cli):
    with pytest.raises(InputError, match=r"fitted with the embedder ibm-granite.*learn the pool again"):
        setup_of(pool, encoders={"embedder": "other/embedder"})
    for method in ("probe", "hybrid", "checks"):
        with pytest.raises(InputError, match=rf"routing\.method is {method}, but the starter pool has no"):
            setup_of(None, routing={"method": method})
    library, predictors = pool / "learned" / "checks.yaml", pool / "learned" / "predictors.json"
    library.write_text(library.read_text().replace("when: data_analysis", "when: data_analysys"))
    findings = cli("doctor", "--guidance", pool, "--corpus", CORPUS, "--json", code=2).json
    assert ["Did you mean 'data_analysis'" in x["detail"] for x in findings if not x["ok"]] == [True]
    stored = json.loads(predictors.read_text())
    for damage, message in [
        ({"format": 2}, "format 2.*Upgrade"),
        ({"probe": {"labels": ["a", "b"], "weights": "AAAA"}}, "damaged"),
    ]:
        predictors.write_text(json.dumps(stored | damage))
        with pytest.raises(InputError, match=rf"predictors\.json.*{message}"):
            setup_of(pool)
