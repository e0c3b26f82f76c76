"""ESM-2 8M on yeast proteins, beside `transformers` given one protein at a time."""

import numpy as np

from benchmarks import datasets
from benchmarks.speed.search import empty_cache
from benchmarks.timing import Row, time_call
from guiltby.core.jobs import workers
from guiltby.evidence.embeddings import embed, model_folder, windows

STEP = 40


def measure() -> list[Row]:
    import torch
    from transformers import EsmModel, EsmTokenizer

    records = datasets.fasta("yeast/sequence/4932.protein.sequences.v12.0.fa.gz")
    sequences = [each for _, each in records][::STEP]
    folder = model_folder("8M")
    model = EsmModel.from_pretrained(folder, add_pooling_layer=False).eval()
    tokenizer = EsmTokenizer(folder / "vocab.txt")

    @torch.inference_mode()
    def plain(sequence):
        states = (model(**tokenizer(each, return_tensors="pt")) for each in windows(sequence))
        return torch.cat([each.last_hidden_state[0, 1:-1] for each in states]).mean(0).numpy()

    with empty_cache():
        embed(["MKV"])
        ours, cost = time_call(lambda: embed(sequences))
    torch.set_num_threads(workers())
    plain("MKV")
    theirs, peer_cost = time_call(lambda: np.array([plain(each) for each in sequences]))
    ours, theirs = ours - theirs.mean(axis=0), theirs - theirs.mean(axis=0)
    cosine = np.vecdot(ours, theirs) / np.sqrt(np.vecdot(ours, ours) * np.vecdot(theirs, theirs))
    note = f"once centred, the vectors agree to a cosine of {cosine.min():.4f} or more"
    work = f"ESM-2 8M, {len(sequences)} yeast proteins"
    return [Row(work, cost, "transformers, unbatched", peer_cost, "2x", note)]
