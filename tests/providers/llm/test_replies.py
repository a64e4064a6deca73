"""Finding the answer in what a model wrote."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.model_server import HABITS, completion, with_logprobs


def verdict(label, rationale="It opened then [E1]."):
    return json.dumps({"rationale": rationale, "question": "", "label": label})


DRAFT, FINAL = verdict("C"), verdict("A")


@pytest.mark.parametrize(
    "reply",
    [
        completion(f"Perhaps {DRAFT}. No.</think>{verdict('true')}"),
        completion(f"Perhaps {DRAFT}. No.</think>It is true."),
        completion(f"Perhaps {DRAFT}. No.</think>"),
        completion(f"[THINK]{DRAFT}[/THINK]It is true."),
        completion(f"Hm. <think>Perhaps {DRAFT}"),
        completion(f"Perhaps {DRAFT}. No: {FINAL[:-9]}"),
        completion("It is true.", reasoning=DRAFT),
        completion(None, reasoning=f"Perhaps {DRAFT}. No, wait."),
        completion(None, "length", reasoning=f"Perhaps {DRAFT}"),
        completion(f"Perhaps {DRAFT}. But wait", "length"),
    ],
)
async def test_reasoning_is_never_the_answer(server, run, reply):
    server.written = lambda call, thinks: server.reply(call)
    server.first("judge", reply)
    assert ((await run())[0].verdict.label, len(server.asked("judge"))) == ("true", 2)


@pytest.mark.parametrize(
    "content",
    [FINAL * 9 + FINAL[:20], f"```json\n{FINAL}\n```\n" * 9, FINAL + " " * 900, f"{DRAFT}</think>{FINAL}{FINAL[:9]}"],
)
async def test_an_answer_that_is_repeated_until_the_cap_is_used(server, run, content):
    server.first("judge", completion(content, "length"))
    assert ((await run())[0].verdict.label, len(server.asked("judge"))) == ("true", 1)


async def test_the_odds_are_those_of_the_answer_and_not_of_a_draft_or_a_repetition(server, run):
    replies = [
        json.loads(with_logprobs("So [E1].", x).body)["choices"][0] for x in ({"C": 1}, {"A": 0.7, "C": 0.3}, {"A": 1})
    ]
    tokens = [token for x in replies for token in x["logprobs"]["content"]]
    content = "".join(x["message"]["content"] for x in replies[1:])
    server.first(
        "judge", completion(content, "length", {"content": tokens}, reasoning=replies[0]["message"]["content"])
    )
    assert (await run())[0].verdict.probabilities["true"] == pytest.approx(0.7)


async def test_a_model_that_leaves_out_the_tools_it_does_not_use_is_understood(server, run):
    def terse(call):
        return completion(json.dumps({name: x for name, x in HABITS["research"](call).items() if x != []}))

    server.habits["research"] = terse
    assert ((await run())[0].notices, len(server.asked("research"))) == ((), 1)


SCHEMA = json.dumps(
    {"type": "object", "properties": {"word": {"type": "string", "maxLength": 30}}, "required": ["word"]}
)
WORDS = st.lists(st.text(max_size=9) | st.sampled_from(["</think>", "<think>", '{"word": 1}'])).map("".join)


@given(st.text('{}[]":, \\a1', max_size=40), WORDS, WORDS)
def test_the_last_object_is_the_answer_whatever_its_text_holds_and_is_cut_to_length(noise, draft, word):
    from factwright_providers.llm import replies

    with pytest.raises(replies.UnusableReplyError):
        replies.read(noise, "", SCHEMA)
    content = f"{json.dumps({'word': draft})}</think>{noise}\n```\n{json.dumps({'word': word})}"
    assert json.loads(replies.read(content, "", SCHEMA).json) == {"word": word[:30]}
