"""The two yardsticks that speeds are stated against, in tokens a second on one thread."""

import time
from collections.abc import Callable

import torch

FLOP_A_TOKEN = 8.9e6
"""The cost of parsing with `model=paper` on Little Prince. Training costs three times that."""

_TOKENS, _PIECES_IN, _PIECES_OUT = 13.2, 17, 56  # of Little Prince's mean sentence


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of a few runs, in seconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def matmul_limit() -> float:
    """The speed of a parser that spent all its time in fp32 matrix products."""
    a, b = torch.randn(1024, 1024), torch.randn(1024, 1024)
    return 2 * 1024**3 / best_time(lambda: a @ b, 20) / FLOP_A_TOKEN


def bart(batch: int = 32) -> float:
    """bart-base's architecture with random weights, decoding greedily."""
    import transformers

    transformers.logging.set_verbosity_error()
    sides = {"layers": 6, "attention_heads": 12, "ffn_dim": 3072}
    sizes = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sides.items()}
    config = transformers.AutoConfig.for_model("bart", d_model=768, **sizes)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
    pieces = torch.randint(4, config.vocab_size, (batch, _PIECES_IN))

    def generate(length: int) -> None:
        model.generate(
            pieces, min_new_tokens=length, max_new_tokens=length, num_beams=1, do_sample=False
        )

    generate(2)
    return batch * _TOKENS / best_time(lambda: generate(_PIECES_OUT), 2)
