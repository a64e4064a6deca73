import pytest


@pytest.fixture(scope="session")
def tiny_clip(tmp_path_factory):
    """A folder with an untrained model of StreetCLIP's architecture: for plumbing, not for quality."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("clip")
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = [*letters, *(f"{letter}</w>" for letter in letters), "<|startoftext|>", "<|endoftext|>"]
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.CLIPConfig(
        text_config=shape | {"vocab_size": 54, "bos_token_id": 52, "eos_token_id": 53, "pad_token_id": 53},
        vision_config=shape | {"image_size": 224, "patch_size": 32},
        projection_dim=16,
    )
    torch.manual_seed(0)
    transformers.CLIPModel(config).save_pretrained(folder)
    transformers.CLIPImageProcessorPil().save_pretrained(folder)
    transformers.CLIPTokenizer(vocab={word: i for i, word in enumerate(words)}, merges=[]).save_pretrained(
        folder
    )
    return str(folder)
