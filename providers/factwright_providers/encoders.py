"""The text encoders. Each loads on first use. Calls block, and come from one thread at a time."""

import functools
import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from factwright_core.errors import InputError
from factwright_core.quiet import keep_libraries_quiet
from factwright_core.results import Entailment
from factwright_core.settings import EncoderSettings
from factwright_core.vectors import Matrix

_MAX_TOKENS = 320
_DIGITS = 4


class Encoders:
    """A batch never mixes calls: padding changes the last digits of a score, and with them a run's course."""

    def __init__(self, settings: EncoderSettings) -> None:
        self._settings = settings
        self._nli = functools.cache(self._load_nli)

    def load(self) -> None:
        _ = self._embedder, self._reranker, self._nli("nli_english")

    def embed(self, texts: Sequence[str], query: bool = False) -> Matrix:
        encode = self._embedder.encode_query if query else self._embedder.encode_document
        rows = encode(list(texts), batch_size=self._batch(self._embedder), normalize_embeddings=True)
        return np.asarray(rows, np.float32)

    def rerank(self, query: str, texts: Sequence[str]) -> tuple[float, ...]:
        logits = self._logits(self._reranker, [(query, text) for text in texts])
        return tuple(round(float(x), _DIGITS) for x in 1 / (1 + np.exp(-logits)))

    def entail(self, statement: str, texts: Sequence[str], english: bool) -> tuple[Entailment, ...]:
        return self.entail_pairs([(text, statement) for text in texts], english)

    def entail_pairs(self, pairs: list[tuple[str, str]], english: bool, batches: int = 1) -> tuple[Entailment, ...]:
        """Each pair is a text and a statement. Many pairs can be sorted by length, and then gain from being read
        several `batches` at a time."""
        model, columns = self._nli("nli_english" if english else "nli_other")
        odds = np.exp(self._logits(model, pairs, batches))
        shares = (odds / odds.sum(axis=1, keepdims=True))[:, columns]
        return tuple(Entailment(*(round(float(x), _DIGITS) for x in row)) for row in shares)

    def _logits(self, model: Any, pairs: list[tuple[str, str]], batches: int = 1) -> Matrix:
        import torch

        scores = model.predict(pairs, batch_size=batches * self._batch(model), activation_fn=torch.nn.Identity())
        return np.asarray(scores, np.float32)

    @staticmethod
    def _batch(model: Any) -> int:
        """On a processor, padding costs more than large batches save."""
        return 4 if model.device.type == "cpu" else 64

    @functools.cached_property
    def _embedder(self) -> Any:
        model = self._load("SentenceTransformer", "embedder")
        model.max_seq_length = min(model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS)
        return model

    @functools.cached_property
    def _reranker(self) -> Any:
        model = self._load("CrossEncoder", "reranker", max_length=_MAX_TOKENS)
        if model.num_labels != 1:
            raise InputError(f"encoders.reranker: {self._settings.reranker} does not give one score a pair.")
        return model

    def _load_nli(self, role: str) -> tuple[Any, list[int]]:
        model = self._load("CrossEncoder", role, max_length=_MAX_TOKENS)
        columns = {name.lower(): int(i) for i, name in model.model.config.id2label.items()}
        if not {"entailment", "contradiction"} <= columns.keys():
            raise InputError(
                f"encoders.{role}: the model has the labels {', '.join(columns)}. "
                "Choose a model with entailment and contradiction."
            )
        return model, [columns["entailment"], columns["contradiction"]]

    def _load(self, kind: str, role: str, **options: int) -> Any:
        keep_libraries_quiet()
        import sentence_transformers
        import transformers

        transformers.logging.set_verbosity_error()
        logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
        transformers.logging.disable_progress_bar()
        name, (device, dtype) = getattr(self._settings, role), self._hardware()
        load = functools.partial(
            getattr(sentence_transformers, kind), name, device="cpu", model_kwargs={"dtype": "auto"}, **options
        )
        try:
            try:
                model = load(local_files_only=True)
            except (OSError, ValueError, TypeError):
                model = load()
        except (OSError, ValueError) as error:
            raise InputError(
                f"encoders.{role}: cannot load {name!r} ({str(error).splitlines()[0]}). "
                "Check the name and the network, or give a folder that holds the model."
            ) from None
        return _computing_in(model, dtype).to(device)

    def _hardware(self) -> tuple[str, str]:
        import torch

        present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
        device: str = self._settings.device
        if device == "auto":
            device = "cuda" if present["cuda"] else "cpu"
        elif not present[device]:
            raise InputError(f"encoders.device: this machine has no {device} device. Use auto or cpu.")
        if self._settings.precision != "auto":
            return device, self._settings.precision
        if device == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
        return device, "bfloat16" if native else "float32"


def _computing_in(model: Any, precision: str) -> Any:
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
