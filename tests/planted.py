"""Made-up applications in which one word gives the outcome away, and a tiny model to learn it."""

import random

NOUNS = [
    "valve",
    "rotor",
    "sensor",
    "bracket",
    "housing",
    "spring",
    "filter",
    "nozzle",
    "circuit",
    "panel",
    "hinge",
    "cable",
    "lens",
    "pump",
    "shaft",
    "gasket",
    "blade",
    "coil",
    "frame",
    "lever",
    "membrane",
    "piston",
    "switch",
    "tray",
    "wheel",
]
ADVERSE_WORD, FAVOURABLE_WORD = "conventional", "unexpected"


def invention(number, adverse):
    """A title and abstract that no other number gives. With `adverse` None, it has no signal."""
    rng = random.Random(number)
    a, b, c, d, e, *rest = rng.sample(NOUNS, rng.randint(7, 12))
    word = {True: ADVERSE_WORD, False: FAVOURABLE_WORD, None: "small"}[adverse]
    return (
        f"{a} with a {b}",
        f"The {word} {a} has a {word} {b} that holds the {c} against the {word} {d}, and the {e} "
        f"is joined to the {' and the '.join(rest)}.",
    )


def outcomes(count, adverse="REJECTED_103", signal=True):
    """Rows of id, title, abstract and status, half of them adverse."""
    return [
        (f"a{n}", *invention(n, bool(n % 2) if signal else None), adverse if n % 2 else "GRANTED")
        for n in range(count)
    ]


def save_tiny_modernbert(folder):
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import ModernBertConfig, ModernBertModel, PreTrainedTokenizerFast

    words = "[PAD] [UNK] [CLS] [SEP] the a has with that holds against and is joined to small"
    words = [*words.split(), ADVERSE_WORD, FAVOURABLE_WORD, *NOUNS]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    config = ModernBertConfig(
        vocab_size=len(words),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        local_attention=16,
        pad_token_id=0,
        bos_token_id=2,
        cls_token_id=2,
        eos_token_id=3,
        sep_token_id=3,
    )
    torch.manual_seed(0)
    ModernBertModel(config).save_pretrained(folder)
    return folder
