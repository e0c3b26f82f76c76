"""Sequences as vectors, from the protein language model ESM-2."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from guiltby.core.arrays import Floats
from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.evidence import Evidence, Profiles
from guiltby.core.jobs import run_jobs
from guiltby.evidence.shards import announce, cut, residues
from guiltby.formats import cache

MODELS = {
    "8M": "facebook/esm2_t6_8M_UR50D",
    "35M": "facebook/esm2_t12_35M_UR50D",
    "150M": "facebook/esm2_t30_150M_UR50D",
}
WINDOW = 1022
"""The most residues that the model saw at once in training."""
_FILES = ("config.json", "vocab.txt", "model.safetensors")
_ESM_2 = {"model_type": "esm", "position_embedding_type": "rotary"}
_SHARD_RESIDUES = 20_000
_CPU_SECONDS_A_WEIGHT = 1.3e-11


def with_embeddings(evidence: Evidence, model: str = "8M") -> Evidence:
    """The same evidence, and its sequences' embeddings as features named "esm"."""
    if evidence.sequences is None:
        raise GuiltbyError("--esm needs --sequences")
    features = Profiles("esm", embed(evidence.sequences, model=model), "features")
    return replace(evidence, profiles=(*evidence.profiles, features))


def embed(sequences: Iterable[str], model: str = "8M") -> Floats:
    """One float32 row a sequence: the mean of its residues' last-layer states, or NaN if empty.

    `model` is a key or value of `MODELS`, or a folder. A long sequence is read in equal windows.
    Each sequence's vector is cached, so an interrupted run resumes.
    """
    folder = model_folder(model)
    config = json.loads((folder / "config.json").read_text())
    with (folder / "model.safetensors").open("rb") as weights:
        setup = cache.content_key([hashlib.file_digest(weights, "sha256").hexdigest(), f"{WINDOW}"])
    sequences = [sequence.upper() for sequence in sequences]
    keys = {each: cache.content_key([setup, each]) for each in sequences if each}
    vectors = {s: v for s, key in keys.items() if (v := cache.load("esm", key)) is not None}
    if missing := sorted(keys.keys() - vectors.keys(), key=keys.__getitem__):
        from guiltby.evidence.esm.model import has_gpu

        size = 12 * config["num_hidden_layers"] * config["hidden_size"] ** 2
        if not has_gpu():
            seconds = _CPU_SECONDS_A_WEIGHT * size * residues(missing)
            announce(f"embedding {len(missing):,} sequences", seconds)
        shards = [[missing[i] for i in shard] for shard in cut(missing, _SHARD_RESIDUES)]
        # A cluster's workers find a published model in their own cache.
        job = partial(_embed_shard, _published(model) or str(folder))
        results = run_jobs(job, shards, "Embedding sequences", wide=has_gpu())
        for shard, rows in zip(shards, results, strict=True):
            for sequence, vector in zip(shard, rows, strict=True):
                cache.store("esm", keys[sequence], vector)
                vectors[sequence] = vector
    vectors[""] = np.full(config["hidden_size"], np.nan, np.float32)
    return np.array([vectors[each] for each in sequences], np.float32).reshape(-1, len(vectors[""]))


def model_folder(model: str) -> Path:
    """The folder with the model's files. A published model is downloaded on first use."""
    if not all(map(find_spec, ("torch", "safetensors", "huggingface_hub"))):
        raise GuiltbyError('ESM-2 needs an extra: pip install ".[esm]" in the clone of guiltby')
    if name := _published(model):
        return _download(name)
    folder = Path(model).expanduser().absolute()
    if not folder.is_dir():
        raise unknown_choice("ESM-2 model or folder", str(model), MODELS)
    if absent := [name for name in _FILES if not (folder / name).is_file()]:
        raise GuiltbyError(f"is no ESM-2 model: it lacks {', '.join(absent)}", path=folder)
    try:
        config = json.loads((folder / "config.json").read_text())
    except ValueError as error:
        raise GuiltbyError(f"is not JSON ({error})", path=folder / "config.json") from None
    if not (isinstance(config, dict) and config.items() >= _ESM_2.items()):
        raise GuiltbyError("holds a model other than ESM-2", path=folder)
    return folder


def _published(model: str) -> str | None:
    for size, name in MODELS.items():
        if str(model).lower() in (size.lower(), name.lower(), name.partition("/")[2].lower()):
            return name
    return None


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # A file that is already here is used without asking the hub whether it changed.
        paths = [try_to_load_from_cache(name, f) or hf_hub_download(name, f) for f in _FILES]
    except Exception as error:  # The client raises its own errors, and its HTTP library's.
        raise GuiltbyError(
            f"cannot download {name} from Hugging Face ({type(error).__name__}); "
            f"give --esm a folder with its {', '.join(_FILES)}"
        ) from error
    return Path(paths[0]).parent


def windows(sequence: str) -> list[str]:
    """The fewest equal pieces that the model can read.

    >>> [len(window) for window in windows("A" * 2101)]
    [700, 700, 701]
    """
    size, count = len(sequence), -(-len(sequence) // WINDOW)
    return [sequence[size * i // count : size * (i + 1) // count] for i in range(count)]


def _embed_shard(model: str, sequences: list[str]) -> Floats:
    from guiltby.evidence.esm.model import summed_states

    pieces = [windows(sequence) for sequence in sequences]
    sums = summed_states(model_folder(model), [window for each in pieces for window in each])
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    return np.add.reduceat(sums, starts) / np.array([[len(each)] for each in sequences], np.float32)
