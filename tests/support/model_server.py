"""A scripted language model behind a loopback server that is as strict as vLLM."""

import base64
import json
import math
import re
from dataclasses import dataclass

import jsonschema

from tests.support.helpers import ROOT
from tests.support.servers import Response, Server, as_json

MODEL = "acme/checker-9b"
PROMPTS = {file.stem: file for file in ROOT.glob("[!.]*/factwright_*/**/prompts/*.md")}
_OPENINGS = {name: file.read_text(encoding="utf-8")[:50] for name, file in PROMPTS.items()}
_OPENINGS |= {"doctor": "Reply with one JSON object.", "greeting": "Reply with an empty"}
_UNSUPPORTED = (
    "multipleOf",
    "uniqueItems",
    "contains",
    "patternProperties",
    "propertyNames",
    "allOf",
    "$ref",
    "maxLength",
    "minLength",
)


@dataclass
class Call:
    body: dict

    @property
    def name(self):
        """Not every service is told the schema's name, so the prompt's first words tell."""
        named = self.body.get("response_format", {}).get("json_schema", {}).get("name")
        return named or next(name for name, words in _OPENINGS.items() if self.system.startswith(words))

    @property
    def schema(self):
        sent = self.body.get("response_format", {}).get("json_schema")
        return sent["schema"] if sent else json.loads(self.system.rpartition("schema:\n")[2])

    @property
    def cap(self):
        return self.body.get("max_tokens") or self.body["max_completion_tokens"]

    @property
    def tokens(self):
        return len(self.system + self.prompt) // 4

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def said(self):
        """The text of each of the user's messages."""
        contents = (x["content"] for x in self.body["messages"] if x["role"] == "user")
        return [content if isinstance(content, str) else content[-1]["text"] for content in contents]

    @property
    def prompt(self):
        return "\n".join(self.said)

    @property
    def images(self):
        content = self.body["messages"][-1]["content"]
        addresses = [] if isinstance(content, str) else [part["image_url"]["url"] for part in content[:-1]]
        return [base64.b64decode(x.removeprefix("data:image/jpeg;base64,"), validate=True) for x in addresses]

    @property
    def claim(self):
        return self.fenced("claim")[0]

    def fenced(self, tag):
        return re.findall(rf"<{tag}[^>]*>\n(.*?)\n</{tag}>", self.prompt, re.DOTALL)

    @property
    def checks(self):
        return re.findall(r"^(\S+) \(", "\n".join(self.fenced("checks")), re.MULTILINE)

    @property
    def steps(self):
        """The planner's next steps, as the blueprint declares them."""
        return re.findall(r"^- (\S+): if (?!no further work)", self.prompt.partition("Next steps:")[2], re.MULTILINE)

    @property
    def lines(self):
        """Each line that the search agent has been shown, as its page's number, its own, and its text."""
        pages = re.findall(r'<page number="(\d+)"[^>]*>\n(.*?)\n</page>', self.prompt, re.DOTALL)
        found = ((page, *x) for page, body in pages for x in re.findall(r"^L(\d+) (.*)", body, re.MULTILINE))
        return [(int(page), int(number), line) for page, number, line in dict.fromkeys(found)]

    def place(self, words):
        """The page and the line where it has been shown these words."""
        return next((page, number) for page, number, line in self.lines if words in line)


def completion(content, finish="stop", logprobs=None, tokens=(100, 10), **fields):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **fields},
        "finish_reason": finish,
    }
    usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}
    reply = {"id": "c", "object": "chat.completion", "created": 1, "model": MODEL, "usage": usage}
    return as_json({**reply, "choices": [{**choice, "logprobs": logprobs}]})


def error(status, message, headers=None, **fields):
    return as_json({"error": {"message": message, "type": "Error", "code": status, **fields}}, status, headers)


def with_logprobs(rationale, odds, question=""):
    """A verdict whose letter shares a token with the quote before it, as many tokenizers have it."""
    rivals = [{"token": f'"{x}', "logprob": math.log(p), "bytes": None} for x, p in odds.items()]
    head = json.dumps({"rationale": rationale, "question": question})[:-1] + ', "label": '
    plain = [{"token": text, "logprob": 0.0, "bytes": None, "top_logprobs": []} for text in (head, '"}')]
    tokens = [plain[0], {**rivals[0], "top_logprobs": rivals}, plain[1]]
    return completion("".join(token["token"] for token in tokens), logprobs={"content": tokens})


def overflow():
    return error(400, "This model's maximum context length is 4096 tokens. However, you requested more.")


def opening(**said):
    return {
        "reading": "As it stands.",
        "ambiguous": "",
        "questions": ["Is it so?"],
        "advice": "",
        "procedure": "",
    } | said


def review(step, *tasks, checks=()):
    return {"thought": "", "checks": list(checks), "next": step, "tasks": [{"agent": x, "task": y} for x, y in tasks]}


def move(call, **tools):
    """One turn of the search agent."""
    return {name: [] for name in call.schema["properties"]} | {"thought": "", **tools}


def search(words, **more):
    return {"words": words, "site": "", "language": "", "since": "", "until": "", **more}


def read(page, **more):
    return {"page": page, "find": "", "first": 0, "last": 0, **more}


def cite(page, line, **more):
    return {"page": page, "first": line, "last": line, "shows": "It tells.", "stance": "context", "lacks": "", **more}


def reporting(call, cites, status="supported", not_found=(), **tools):
    pages = sorted({x["page"] for x in cites})
    checks = [{"id": name, "answer": "It is.", "pages": pages, "status": status} for name in call.checks]
    report = {"answer": "So it seems.", "checks": checks, "not_found": list(not_found)}
    return move(call, cite=cites, report=[report], **tools)


def quoting(call):
    """Cites the first lines that it is shown. If there are none, it searches once."""
    if not call.lines and len(call.said) == 1:
        return move(call, search=[search(f"record {len(call.prompt)} of {call.claim}")])
    return reporting(call, [cite(page, number) for page, number, _ in call.lines[:8]])


HABITS = {
    "doctor": lambda call: {"chosen": "A"},
    "greeting": lambda call: {},
    "opening": lambda call: opening(),
    "research": quoting,
    "describe": lambda call: {"description": "A crowd under a sign for Madrid.", "agrees": "A march.", "conflicts": ""},
    "extract": lambda call: {"gist": "", "claims": []},
    "relate": lambda call: {"comparisons": [{"number": 1, "difference": "", "relation": "same"}]},
    "look": lambda call: {"answer": "The trees are bare."},
    "review": lambda call: review(call.steps[-1] if call.steps else "finalize"),
    "judge": lambda call: with_logprobs("The record bears the claim out [E1].", {"A": 0.9, "C": 0.1}),
}


class ModelServer(Server):
    """`habits` maps a prompt's name to a function that gives the reply: a value, or a raw `Response`."""

    def __init__(self):
        super().__init__()
        self.habits, self.calls = dict(HABITS), []
        self.most_images = 99
        self.settings = {"model": MODEL, "api_base": f"{self.url}/v1"}
        self.flags = ["--model", MODEL, "--api-base", f"{self.url}/v1"]

    def asked(self, name):
        return [call for call in self.calls if call.name == name]

    def first(self, name, *replies):
        """Gives these replies to the first requests of that name, and the usual one afterwards."""
        usual, left = self.habits[name], list(replies)
        self.habits[name] = lambda call: left.pop(0) if left else usual(call)

    def turns(self, *moves):
        """The search agent's first turns, each a function of the call. After those it quotes."""
        left = list(moves)
        self.habits["research"] = lambda call: (left.pop(0) if left else quoting)(call)

    def answer(self, request):
        if (request.method, request.path) == ("GET", "/v1/models"):
            return as_json({"data": [{"id": MODEL, "max_model_len": 32768}]})
        assert (request.method, request.path) == ("POST", "/v1/chat/completions")
        call = Call(request.json)
        if not call.body["model"].startswith("acme/"):
            return error(404, f"The model `{call.body['model']}` does not exist.")
        return self.reply(call)

    def reply(self, call):
        assert re.fullmatch(r"[\w-]+", call.name)
        assert not any(f'"{word}":' in json.dumps(call.schema) for word in _UNSUPPORTED)
        assert '"enum": []' not in json.dumps(call.schema)
        assert call.cap > 0
        roles = [message["role"] for message in call.body["messages"]]  # chat templates insist on this order
        assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]
        assert call.body.get("top_logprobs", 0) <= 20
        if len(call.images) > self.most_images:
            limit = f"At most {self.most_images} image(s) may be provided in one prompt."
            return error(400, limit if self.most_images else f"{MODEL} is not a multimodal model")
        self.calls.append(call)
        reply = self.habits[call.name](call)
        if isinstance(reply, Response):
            return reply
        jsonschema.validate(reply, call.schema)
        return completion(json.dumps(reply))
