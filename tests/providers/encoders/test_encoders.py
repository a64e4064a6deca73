"""The encoders' precision and device."""

import pytest

from factwright_core.errors import InputError
from factwright_core.settings.sections import EncoderSettings
from factwright_providers.encoders import text
from factwright_providers.encoders.text import Encoders
from tests.support.helpers import BRIDGE

OPENED = "The Skarne harbour bridge opened to traffic in 1931."


@pytest.mark.slow
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("size", ["base", "small"])
def test_every_precision_and_size_gives_the_same_readings(precision, size):
    encoders = Encoders(settings := EncoderSettings(precision=precision, nli_size=size))
    pairs = [(OPENED, BRIDGE), (OPENED.replace("1931", "1958"), BRIDGE)]
    same, other = encoders.entail_pairs(pairs, settings.nli(english=True))
    assert min(same.support, other.refute, *encoders.rerank_pairs([(BRIDGE, OPENED)])) > 0.9
    assert encoders.embed([OPENED]) @ encoders.embed([BRIDGE], True).T > 0.9


@pytest.mark.parametrize(
    ("gpu", "batches", "shared"),
    [(False, "auto", False), (True, "auto", True), (True, "separate", False), (False, "shared", True)],
)
def test_batches_are_shared_on_a_gpu(monkeypatch, gpu, batches, shared):
    monkeypatch.setattr("torch.cuda.is_available", lambda: gpu)
    assert Encoders(EncoderSettings(batches=batches, precision="float32")).shares_batches == shared


def test_a_missing_device_names_its_setting(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(InputError, match=r"encoders\.device: this machine has no cuda"):
        Encoders(EncoderSettings(device="cuda")).load()


@pytest.mark.slow
@pytest.mark.parametrize("name", EncoderSettings().names)
def test_a_tokenizer_file_as_published_gives_the_tokens_that_transformers_would(name):
    from transformers import AutoTokenizer

    texts = [OPENED, "Ｆｕｌｌ  width\u00a0and\nlines: 4.1 %", "افتتح الجسر عام ١٩٣١", "橋は1931年に開通した。😡"]
    built, published = (AutoTokenizer.from_pretrained(name, **x) for x in ({}, text._AS_PUBLISHED["processor_kwargs"]))
    assert published(texts, texts[::-1])["input_ids"] == built(texts, texts[::-1])["input_ids"]
