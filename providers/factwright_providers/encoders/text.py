"""The text encoders. Each loads on first use. Calls block, and come from one thread at a time."""

import functools
import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from factwright_core.domain.results import Entailment
from factwright_core.errors import InputError
from factwright_core.messages.vectors import Matrix
from factwright_core.runtime.telemetry import disable_telemetry
from factwright_core.settings.sections import EncoderSettings
from factwright_core.text.words import numbers_apart
from factwright_providers.encoders import hardware
from factwright_providers.encoders.pretrained import load_cached_first, without_collection

Pair = tuple[str, str]

_DIGITS = 4
_MAX_TOKENS = 320
_MANY = 64
_AS_PUBLISHED = {"processor_kwargs": {"tokenizer_type": "modernbert"}}
"""transformers builds a SentencePiece vocabulary twice, unless it is told of a model type whose tokenizer.json it
takes as it is. That saves a second for each of our own models, whose files are known to give the same tokens."""


class _Classifier:
    def __init__(self, model: Any) -> None:
        self._model = model
        self.labels: list[str] = [label for _, label in sorted(model.model.config.id2label.items())]

    def logits(self, pairs: Sequence[Pair]) -> Matrix:
        size = _batch_size(self._model, len(pairs))
        rows = self._model.predict(
            [tuple(map(numbers_apart, x)) for x in pairs], batch_size=size, activation_fn=lambda logits: logits
        )
        return np.asarray(rows, np.float32).reshape(len(pairs), -1)


class Encoders:
    """The last digits of a score depend on the other texts of the same call."""

    def __init__(self, settings: EncoderSettings) -> None:
        self._settings = settings
        self._embedder, self._nli = functools.cache(self._load_embedder), functools.cache(self._load_nli)

    def load(self) -> None:
        _ = self._embedder(self._settings.embedder), self._reranker, self._nli(self._settings.nli(english=True))

    @property
    def shares_batches(self) -> bool:
        """Whether one call should serve several claims. On a processor that gains little, and would make a claim's
        course depend on its neighbours."""
        wanted = self._settings.batches
        return wanted == "shared" or (wanted == "auto" and self._hardware[0] != "cpu")

    def embed(self, texts: Sequence[str], query: bool = False, name: str | None = None) -> Matrix:
        """`name` is the model's, if it is not the one of the settings."""
        model = self._embedder(name or self._settings.embedder)
        rows = (model.encode_query if query else model.encode_document)(
            [numbers_apart(x).strip() for x in texts],
            batch_size=_batch_size(model, len(texts)),
            normalize_embeddings=True,
        )
        return np.asarray(rows, np.float32)

    def rerank_pairs(self, pairs: Sequence[Pair]) -> tuple[float, ...]:
        """Each pair is a query and a text."""
        logits = self._reranker.logits(pairs)[:, 0]
        return tuple(round(float(x), _DIGITS) for x in 1 / (1 + np.exp(-logits)))

    def entail_pairs(self, pairs: Sequence[Pair], name: str) -> tuple[Entailment, ...]:
        """Each pair is a text and a statement. `name` is the NLI model's."""
        model, columns = self._nli(name)
        odds = np.exp(model.logits(pairs))
        shares = (odds / odds.sum(axis=1, keepdims=True))[:, columns]
        return tuple(Entailment(*(round(float(x), _DIGITS) for x in row)) for row in shares)

    @functools.cached_property
    def _hardware(self) -> tuple[str, str]:
        device = hardware.device(self._settings.device, "encoders.device")
        return device, hardware.precision(self._settings.precision, device)

    def _load_embedder(self, name: str) -> Any:
        model = self._load("SentenceTransformer", "embedder", name)
        model.max_seq_length = min(model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS)
        return model

    @functools.cached_property
    def _reranker(self) -> _Classifier:
        model = self._classifier("reranker", self._settings.reranker)
        if len(model.labels) != 1:
            raise InputError(f"encoders.reranker: {self._settings.reranker} does not give one score a pair.")
        return model

    def _load_nli(self, name: str) -> tuple[_Classifier, list[int]]:
        role = "nli_other" if name == self._settings.nli_other else "nli_english"
        model = self._classifier(role, name)
        labels = [label.lower() for label in model.labels]
        if not {"entailment", "contradiction"} <= set(labels):
            raise InputError(
                f"encoders.{role}: the model has the labels {', '.join(labels)}. "
                "Choose a model with entailment and contradiction."
            )
        return model, [labels.index("entailment"), labels.index("contradiction")]

    def _classifier(self, role: str, name: str) -> _Classifier:
        return _Classifier(self._load("CrossEncoder", role, name, max_length=_MAX_TOKENS))

    @without_collection()
    def _load(self, kind: str, role: str, name: str, **options: object) -> Any:
        """`kind` is a class of sentence-transformers, whose import takes seconds."""
        disable_telemetry()
        hardware.limit_kernel_caches()
        options |= _AS_PUBLISHED if name in EncoderSettings().names else {}
        try:
            import sentence_transformers

            logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
            device, precision = self._hardware
            load = getattr(sentence_transformers, kind)
            model = load_cached_first(load, name, device="cpu", model_kwargs={"dtype": "auto"}, **options)
            return _with_precision(model, precision).to(device)
        except (OSError, ValueError) as error:
            raise InputError(
                f"encoders.{role}: cannot load {name!r} ({str(error).splitlines()[0]}). "
                "Check the name and the network, or give a folder that holds the model."
            ) from None


def _batch_size(model: Any, texts: int) -> int:
    """On a processor, padding costs more than large batches save, unless there are many texts to sort by length."""
    return 64 if model.device.type != "cpu" else 16 if texts > _MANY else 4


def _with_precision(model: Any, precision: str) -> Any:
    """Converts all weights but the vocabulary's. That table is most of a multilingual model, and is only looked up
    in, so it stays as it lies in the file and only the rows that are used take memory."""
    import torch

    dtype = getattr(torch, precision)
    tables = [module for module in model.modules() if isinstance(module, torch.nn.Embedding)]
    vocabulary = max(tables, key=lambda table: table.weight.numel())
    vocabulary.register_forward_hook(lambda module, tokens, rows: rows.to(dtype))
    for weights in model.parameters():
        if weights is not vocabulary.weight:
            weights.data = weights.data.to(dtype)
    return model
