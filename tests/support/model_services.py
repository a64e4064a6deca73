"""The services that users have, each behind a loopback server that keeps its protocol, its rules and its errors.

Ollama 0.24 and llama.cpp b9222 were observed. The others follow their documentation, their source and users' reports.
All answer with the habits of `ModelServer`, after thinking for `thinking` tokens unless they are told not to.
"""

import json

import pytest

from tests.support.model_server import MODEL, Call, ModelServer, completion, error
from tests.support.servers import Response, as_json

KEY = "sk-for-the-loopback-server"


class Service(ModelServer):
    model = MODEL
    thinking = 0
    context = 1_000_000

    def __init__(self):
        super().__init__()
        self.settings = {"model": self.model, "api_base": f"{self.url}/v1"}
        self.environment = {}
        self.thought = []
        """For each call, whether the model thought."""

    def written(self, call, thinks):
        """OpenAI's shape of reply, or an error of the test's."""
        response = self.reply(call)
        if response.status != 200 or "Content-Length" in response.headers:
            return response
        self.thought.append(bool(thoughts := self.thinking * thinks))
        reply, room = json.loads(response.body), min(call.cap, self.context - call.tokens)
        message = reply["choices"][0]["message"]
        needed = thoughts + len(message["content"] or "") // 4
        if needed > room:
            begun = message["content"][: 4 * max(0, room - thoughts)]
            reply = json.loads(completion(begun or None, "length").body)
        if thoughts:
            reply["choices"][0]["message"]["reasoning"] = "Let me see."
        used = min(needed, room)
        reply["usage"] = {"prompt_tokens": call.tokens, "completion_tokens": used, "total_tokens": call.tokens + used}
        return reply

    def answer(self, request):
        reply = self.serve(request)
        return reply if isinstance(reply, Response) else as_json(reply)


def _parts(reply):
    choice = reply["choices"][0]
    return choice["message"].get("content") or "", choice["finish_reason"], *list(reply["usage"].values())[:2]


def _user(text, images):
    pictures = [{"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{x}"}} for x in images]
    return [*pictures, {"type": "text", "text": text}] if images else text


def _call(system, turns, schema, cap):
    form = {"response_format": {"json_schema": {"schema": schema}}} if schema else {}
    messages = [{"role": role, "content": _user(text, images)} for role, text, images in turns]
    return Call({"messages": [{"role": "system", "content": system}, *messages], "max_tokens": cap, **form})


class Vllm(Service):
    """From 0.32 on it lowers the cap to fit. Earlier releases refuse."""

    lowers_the_cap = True

    def serve(self, request):
        if (request.method, request.path) == ("GET", "/v1/models"):
            return {"data": [{"id": MODEL, "max_model_len": self.context}]}
        assert request.path == "/v1/chat/completions"
        call = Call(body := request.json)
        if body["model"] != MODEL:
            return error(404, f"The model `{body['model']}` does not exist.")
        if call.cap > self.context:
            return error(400, f"max_tokens={call.cap} cannot be greater than max_model_len={self.context}.")
        if call.tokens + (0 if self.lowers_the_cap else call.cap) > self.context:
            return error(400, f"This model's maximum context length is {self.context} tokens.")
        by_effort = body.get("reasoning_effort") != "none"
        return self.written(call, body.get("chat_template_kwargs", {}).get("enable_thinking", by_effort))


class LlamaCpp(Service):
    """It takes any name, ignores `reasoning_effort`, and sees no pictures without a projector."""

    def serve(self, request):
        if (request.method, request.path) == ("GET", "/v1/models"):
            return {"data": [{"id": "model.gguf", "owned_by": "llamacpp", "meta": {"n_ctx": self.context}}]}
        assert request.path == "/v1/chat/completions"
        call = Call(request.json)
        if call.images:
            return error(500, "image input is not supported - hint: you may need to provide the mmproj")
        if call.tokens > self.context:
            return error(400, f"request ({call.tokens} tokens) exceeds the available context size, try increasing it")
        return self.written(call, request.json.get("chat_template_kwargs", {}).get("enable_thinking", True))


class Ollama(Service):
    """Unless forbidden, it drops old messages and then tokens to fit. A blind model never gets the pictures."""

    model = "ollama_chat/checker"
    sees = False

    def __init__(self):
        super().__init__()
        self.settings["api_base"] = self.url

    def serve(self, request):
        match request.path:
            case "/v1/models":
                return {"data": [{"id": "checker:latest", "owned_by": "library"}]}
            case "/api/show":
                return {"capabilities": ["completion", *["vision"] * self.sees]}
            case "/api/ps":
                return {"models": [{"name": "checker:latest", "context_length": self.context}]}
            case "/v1/chat/completions":
                reply = self._written(Call(request.json), request.json.get("reasoning_effort") != "none")
                return reply if isinstance(reply, Response) else reply | {"system_fingerprint": "fp_ollama"}
        assert request.path == "/api/chat"
        body = request.json
        system, *turns = ((x["role"], x["content"], x.get("images", [])) for x in body["messages"])
        call = _call(system[1], turns, body["format"], body["options"]["num_predict"])
        if body.get("think") and not self.thinking:
            return as_json({"error": '"checker" does not support thinking'}, 400)
        if body.get("truncate") is False and call.tokens > self.context:
            return as_json({"error": "the input length exceeds the context length"}, 400)
        if isinstance(reply := self._written(call, body.get("think", True)), Response):
            return reply
        text, finish, sent, received = _parts(reply)
        message = {"role": "assistant", "content": text} | ({"thinking": "Let me see."} if self.thought[-1] else {})
        return {
            "message": message,
            "done": True,
            "done_reason": finish,
            "prompt_eval_count": sent,
            "eval_count": received,
        }

    def _written(self, call, thinks):
        if call.tokens <= self.context:
            return self.written(call, thinks)
        system, *turns = call.body["messages"]
        while len(turns) > 1 and Call({"messages": [system, *turns]}).tokens > self.context:
            turns = turns[2:]
        read = min(self.context, Call({"messages": [system, *turns]}).tokens)
        blind = {name: [] for name in call.schema["properties"]} | {"thought": "", "question": ""}
        return json.loads(completion(json.dumps(blind | {"rationale": "Unread.", "label": "B"}), tokens=(read, 9)).body)


class Hosted(Service):
    """Reached as users reach it, by its name and key. Only the address is ours."""

    variables = ()

    def __init__(self):
        super().__init__()
        self.settings = {"model": self.model}
        self.environment = dict(zip(self.variables, (self.url, KEY), strict=True))


class OpenAi(Hosted):
    model, variables = "openai/gpt-5.6-luna", ("OPENAI_BASE_URL", "OPENAI_API_KEY")
    _KNOWN = {"model", "messages", "response_format", "reasoning_effort", "temperature", "seed", "top_p"}  # noqa: RUF012

    def serve(self, request):
        assert (request.path, request.headers["Authorization"]) == ("/chat/completions", f"Bearer {KEY}")
        body = request.json
        thinks = body.get("reasoning_effort") != "none"
        if "max_tokens" in body:
            return error(
                400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
            )
        if unknown := body.keys() - self._KNOWN - {"max_completion_tokens", "logprobs", "top_logprobs"}:
            return error(400, f"Unrecognized request argument supplied: {min(unknown)}")
        if thinks and body.get("temperature", 1) != 1:
            return error(
                400, f"Unsupported value: 'temperature' does not support {body['temperature']} with this model."
            )
        if thinks and body.get("logprobs"):
            return error(403, "You are not allowed to request logprobs from this model")
        if body.get("top_logprobs", 0) > 5:
            return error(400, "Invalid value for 'top_logprobs': must be less than or equal to 5.")
        if isinstance(reply := self.written(Call(body), thinks), dict):
            choice = reply["choices"][0]
            hidden = bool(choice["message"].pop("reasoning", None))
            reply["usage"]["completion_tokens_details"] = {"reasoning_tokens": self.thinking * hidden}
            choice["logprobs"] = choice["logprobs"] if body.get("logprobs") else None
        return reply


class OpenRouter(Hosted):
    model, variables = "openrouter/qwen/qwen3.5-27b", ("OPENROUTER_API_BASE", "OPENROUTER_API_KEY")
    must_think = False

    def serve(self, request):
        assert (request.path, request.headers["Authorization"]) == ("/chat/completions", f"Bearer {KEY}")
        call, thinks = Call(request.json), request.json.get("reasoning_effort") != "none"
        if self.must_think and not thinks:
            return error(400, "Reasoning is mandatory for this endpoint and cannot be disabled.")
        if call.images:
            return error(404, "No endpoints found that support image input")
        return self.written(call, thinks)


class Anthropic(Hosted):
    model, variables = "anthropic/claude-sonnet-5", ("ANTHROPIC_API_BASE", "ANTHROPIC_API_KEY")

    def serve(self, request):
        assert (request.path, request.headers["x-api-key"]) == ("/v1/messages", KEY)
        body = request.json
        schema = body["output_format"]["schema"]
        thinks = body.get("thinking", {}).get("type") != "disabled"
        assert not any(f'"{word}":' in json.dumps(schema) for word in ("maxItems", "maximum"))
        assert body.get("thinking", {}).get("budget_tokens", 0) < body["max_tokens"]
        if "temperature" in body:
            return self.error(400, "`temperature` is deprecated for this model.")
        turns = [
            (x["role"], x["content"][-1]["text"], [part["source"]["data"] for part in x["content"][:-1]])
            for x in body["messages"]
        ]
        if isinstance(
            reply := self.written(_call(body["system"][0]["text"], turns, schema, body["max_tokens"]), thinks), Response
        ):
            return reply
        text, finish, sent, received = _parts(reply)
        thoughts = [{"type": "thinking", "thinking": "Let me see.", "signature": "x"}] * self.thought[-1]
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": thoughts + [{"type": "text", "text": text}] * bool(text),
            "stop_reason": {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}[finish],
            "usage": {"input_tokens": sent, "output_tokens": received},
        }

    @staticmethod
    def error(status, message, kind="invalid_request_error"):
        return as_json({"type": "error", "error": {"type": kind, "message": message}}, status)


class Gemini(Hosted):
    model, variables = "gemini/gemini-3-flash-preview", ("GEMINI_API_BASE", "GEMINI_API_KEY")

    def serve(self, request):
        assert request.path == f"/models/{self.model.partition('/')[2]}:generateContent"
        assert KEY in (request.headers["x-goog-api-key"], request.query.get("key"))
        body = request.json
        config = body["generationConfig"]
        if config.get("responseLogprobs"):
            return self.error(400, "Logprobs is not enabled for this model")
        turns = [
            (
                x["role"].replace("model", "assistant"),
                x["parts"][-1]["text"],
                [y["inline_data"]["data"] for y in x["parts"][:-1]],
            )
            for x in body["contents"]
        ]
        system = body["system_instruction"]["parts"][0]["text"]
        call = _call(system, turns, config.get("response_json_schema"), config["max_output_tokens"])
        if isinstance(
            reply := self.written(call, config.get("thinkingConfig", {}).get("thinkingLevel") != "minimal"), Response
        ):
            return reply
        text, finish, sent, received = _parts(reply)
        if finish == "content_filter":
            return {
                "promptFeedback": {"blockReason": "PROHIBITED_CONTENT"},
                "usageMetadata": {"promptTokenCount": sent},
            }
        thoughts = min(received, self.thinking * self.thought[-1])
        content = {"role": "model", "parts": [{"text": text}] * bool(text)}
        return {
            "candidates": [{"content": content, "finishReason": {"stop": "STOP", "length": "MAX_TOKENS"}[finish]}],
            "usageMetadata": {
                "promptTokenCount": sent,
                "totalTokenCount": sent + received,
                "candidatesTokenCount": received - thoughts,
                "thoughtsTokenCount": thoughts,
            },
        }

    @staticmethod
    def error(status, message, *details):
        return as_json({"error": {"code": status, "message": message, "details": details}}, status)


SERVICES = Vllm, LlamaCpp, Ollama, OpenAi, Anthropic, Gemini, OpenRouter


def on(*services):
    """Runs a test with each of them as its `server`."""
    return pytest.mark.parametrize("server", services, indirect=True)
