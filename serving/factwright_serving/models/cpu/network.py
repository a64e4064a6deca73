"""A transformers model that reads several sequences in one pass, each from where it had stopped.

Their new tokens lie end to end in one row, so the weights are read once and nothing is padded. Only attention tells
them apart, and transformers lets us supply that.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import torch
import transformers

from factwright_core.errors import InputError

_ATTENTION = "factwright"


class Memory:
    """The keys and values of one sequence."""

    def __init__(self, capacity: int) -> None:
        self.length = 0
        self._capacity = capacity
        self._layers: dict[object, tuple[torch.Tensor, torch.Tensor]] = {}

    def extend(self, layer: object, key: torch.Tensor, value: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """All that the layer has seen. Tensors are [1, heads, tokens, width]."""
        if layer not in self._layers:
            keys, values = (x.new_empty(1, x.shape[1], self._capacity, x.shape[3]) for x in (key, value))
            self._layers[layer] = keys, values
        (keys, values), end = self._layers[layer], self.length + key.shape[2]
        keys[:, :, self.length : end], values[:, :, self.length : end] = key, value
        return keys[:, :, :end], values[:, :, :end]


Piece = tuple[Memory, Sequence[int]]


def _attend(
    layer: object,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: object,
    *,
    pieces: Sequence[Piece],
    scaling: float | None = None,
    sliding_window: int | None = None,
    **_: object,
) -> tuple[torch.Tensor, None]:
    attention = functools.partial(torch.nn.functional.scaled_dot_product_attention, scale=scaling, enable_gqa=True)
    sizes, outputs = [len(tokens) for _, tokens in pieces], []
    for (memory, tokens), q, k, v in zip(pieces, *(x.split(sizes, 2) for x in (query, key, value)), strict=True):
        visible = torch.ones(len(tokens), memory.length + len(tokens), dtype=torch.bool).tril(memory.length)
        if sliding_window:
            visible = visible.triu(memory.length - sliding_window + 1)
        outputs.append(attention(q, *memory.extend(layer, k, v), visible))
    return torch.cat(outputs, 2).transpose(1, 2).contiguous(), None


class Network:
    def __init__(self, source: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.tokenizer = _pretrained(transformers.AutoTokenizer, source)
        if not self.tokenizer.chat_template:
            raise InputError(f"{source} has no chat template. Choose an instruction-tuned model.")
        self._model = _pretrained(transformers.AutoModelForCausalLM, source, dtype=torch.float32).eval()
        config, ends = self._model.config.get_text_config(), self._model.generation_config.eos_token_id
        self.vocabulary: int = config.vocab_size
        self.context: int | None = getattr(config, "max_position_embeddings", None)
        ends = [self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])]
        self.ends: list[int] = [token for token in dict.fromkeys(ends) if token is not None]
        if not self._take_over_attention():
            raise InputError(
                f"The cpu engine cannot run {source}, whose layers ({config.model_type}) are not plain attention. "
                "Choose a model of Llama's shape, such as SmolLM2, or use `engine: vllm`."
            )

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def read(self, pieces: Sequence[Piece]) -> torch.Tensor:
        """Adds each piece's tokens to its memory. Gives the logits after each piece."""
        logits = self._model(
            input_ids=torch.tensor([[token for _, tokens in pieces for token in tokens]]),
            position_ids=torch.tensor([[memory.length + n for memory, tokens in pieces for n in range(len(tokens))]]),
            logits_to_keep=torch.tensor(list(itertools.accumulate(len(tokens) for _, tokens in pieces))) - 1,
            use_cache=False,
            pieces=pieces,
        ).logits[0]
        for memory, tokens in pieces:
            memory.length += len(tokens)
        return logits

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _take_over_attention(self) -> bool:
        """Whether the model then computes what it did before. One with recurrent layers would write nonsense."""
        tokens = self.tokenizer.encode("A claim is checked against the evidence.")
        expected = self._model(input_ids=torch.tensor([tokens]), use_cache=False).logits[0, -1]
        transformers.AttentionInterface.register(_ATTENTION, _attend)
        memory, other = Memory(len(tokens)), Memory(len(tokens))
        try:
            self._model.set_attn_implementation(_ATTENTION)
            self.read([(memory, tokens[:-1])])
            found = self.read([(other, tokens[::-1]), (memory, tokens[-1:])])[1]
        except (TypeError, ValueError, RuntimeError):
            return False
        return found.shape == expected.shape and bool((found - expected).abs().max() < 0.01 * expected.std())


def _pretrained(kind: Any, source: str, **options: object) -> Any:
    try:
        try:
            return kind.from_pretrained(source, local_files_only=True, trust_remote_code=False, **options)
        except (OSError, ValueError, TypeError):
            return kind.from_pretrained(source, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load {source} ({str(error).splitlines()[0]}). "
            "Check the name and the network, or give a folder as `source`."
        ) from None
