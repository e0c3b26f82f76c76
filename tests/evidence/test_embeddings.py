import shutil

import numpy as np
import pytest

from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import parallel
from guiltby.evidence import embeddings
from guiltby.evidence.embeddings import embed, model_folder, with_embeddings
from tests.studies import study_of

torch = pytest.importorskip("torch")
from guiltby.evidence.esm import model  # noqa: E402

pytestmark = pytest.mark.usefixtures("empty_cache")

UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
SEQUENCES = [UBIQUITIN, "M", "GIVEQCCTSICSLYQLENYCNXUBZO"]


@pytest.fixture(scope="module")
def reference():
    """Each residue's last-layer state, by the publishers' own code."""
    transformers = pytest.importorskip("transformers")
    folder = model_folder("8M")
    network = transformers.EsmModel.from_pretrained(folder, add_pooling_layer=False).eval()
    tokenizer = transformers.EsmTokenizer(folder / "vocab.txt")

    @torch.inference_mode()
    def states(sequence):
        return network(**tokenizer(sequence, return_tensors="pt"))[0][0, 1:-1].numpy()

    return states


@pytest.mark.parametrize("attention", [model._mix_on_cpu, model._mix_on_gpu])
def test_a_batch_in_full_precision_equals_transformers(reference, attention, monkeypatch):
    monkeypatch.setattr(model, "_mix_on_cpu", attention)
    sums = model.Esm2(model_folder("8M"), "cpu", torch.float32).sums(SEQUENCES)
    for found, sequence in zip(sums, SEQUENCES, strict=True):
        assert found / len(sequence) == pytest.approx(reference(sequence).mean(axis=0), abs=1e-3)


def test_a_long_protein_is_the_mean_over_its_windows(reference, monkeypatch):
    monkeypatch.setattr(embeddings, "WINDOW", 40)
    expected = np.vstack([reference(UBIQUITIN[:38]), reference(UBIQUITIN[38:])]).mean(axis=0)
    assert embed([UBIQUITIN])[0] == pytest.approx(expected, rel=0.02, abs=0.02)


def test_a_vector_does_not_depend_on_its_company_or_the_workers(monkeypatch, empty_cache):
    alone = np.vstack([embed([each]) for each in SEQUENCES])
    shutil.rmtree(empty_cache)
    monkeypatch.setattr(embeddings, "_SHARD_RESIDUES", 60)
    with parallel(2):
        assert np.array_equal(embed(SEQUENCES), alone)


def test_only_new_sequences_are_embedded(monkeypatch):
    first, seen, summed = embed(SEQUENCES[:2]), [], model.summed_states
    monkeypatch.setattr(model, "summed_states", lambda f, s: seen.extend(s) or summed(f, s))
    again = embed([UBIQUITIN.lower(), "M", "MKV", "MKV"])
    assert seen == ["MKV"]
    assert np.array_equal(again[:2], first)


def test_a_protein_without_a_sequence_is_not_covered():
    evidence = study_of(2, {0: ["a"]}, sequences=np.array(["", "MKV"], object)).evidence
    (features,) = with_embeddings(evidence).profiles
    assert (features.values.shape, features.covered.tolist()) == ((2, 320), [False, True])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", "{", "is not JSON"),
        ("config.json", "[]", "other than ESM-2"),
        ("config.json", '{"model_type": "bert"}', "other than ESM-2"),
        ("model.safetensors", "cut short", "damaged or foreign weights"),
        ("vocab.txt", None, "lacks vocab.txt"),
    ],
)
def test_a_folder_serves_as_a_model_unless_it_is_broken(tmp_path, name, content, message):
    folder = tmp_path / "model"
    folder.mkdir()
    for file in model_folder("8M").iterdir():
        (folder / file.name).symlink_to(file.resolve())
    assert np.array_equal(embed(["MKV"], str(folder)), embed(["MKV"]))
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(GuiltbyError, match=message):
        embed(["MKVL"], str(folder))


def test_an_unknown_model_is_refused_with_the_choices():
    with pytest.raises(GuiltbyError, match="8M, 35M, 150M"):
        embed(["MKV"], "9M")
