"""The forward pass of ESM-2: Lin et al. (2023), Science 379:1123.

It reads the published weights, and gives the same states as `transformers` does. But it
lays a batch's sequences end to end, so that no work goes on padding.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from guiltby.core.arrays import Floats
from guiltby.core.errors import GuiltbyError
from guiltby.evidence.esm.attention import attend

# ESM-2 was trained with 12% of its tokens zeroed, so it scales down an input that has none.
_TOKEN_DROPOUT_SCALE = 1 - 0.15 * 0.8
_ROTARY_BASE = 10_000


def has_gpu() -> bool:
    return torch.cuda.is_available()


def summed_states(folder: Path, sequences: Sequence[str]) -> Floats:
    """For each sequence, the sum of its residues' last-layer states. Uses one core, or the GPU."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        model = _load(folder, (folder / "model.safetensors").stat().st_mtime_ns)
        if has_gpu():
            return model.sums(sequences)
        # One sequence fills a core's cache; alone, it also gets the same result in any shard.
        return np.vstack([model.sums([sequence]) for sequence in sequences])
    finally:
        torch.set_num_threads(threads)


@lru_cache(maxsize=1)
def _load(folder: Path, _changed: int) -> "Esm2":
    """The model, in the fastest precision that the hardware has."""
    device, precision = "cpu", torch.float32
    if has_gpu():
        device, precision = "cuda", torch.float16
    elif torch.cpu._is_avx512_bf16_supported():
        precision = torch.bfloat16
    try:
        return Esm2(folder, device, precision)
    except (SafetensorError, KeyError) as error:
        raise GuiltbyError(f"holds damaged or foreign weights ({error})", path=folder) from None


class Esm2:
    def __init__(self, folder: Path, device: str, precision: torch.dtype) -> None:
        config = json.loads((folder / "config.json").read_text())
        self.layers, self.heads = config["num_hidden_layers"], config["num_attention_heads"]
        self.width, self.epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.scale = _TOKEN_DROPOUT_SCALE if config["token_dropout"] else 1
        self.device, self.precision = device, precision
        vocabulary = (folder / "vocab.txt").read_text().split()
        self.tokens = {token: i for i, token in enumerate(vocabulary)}
        stored = load_file(folder / "model.safetensors", device=device)
        self.weights = {name.removeprefix("esm."): value.float() for name, value in stored.items()}
        for layer in range(self.layers):
            self._prepare(f"encoder.layer.{layer}")

    def _prepare(self, layer: str) -> None:
        """Put the two numbers of each rotary pair side by side, as one complex number."""
        pairs = torch.arange(self.width).view(self.heads, 2, -1).transpose(1, 2).flatten()
        for part in ("weight", "bias"):
            query, key = (
                self.weights.pop(f"{layer}.attention.self.{name}.{part}")[pairs]
                for name in ("query", "key")
            )
            self.weights[f"{layer}.attention.self.both.{part}"] = torch.cat([query, key])
        for name, value in self.weights.items():
            if name.startswith(f"{layer}.") and "LayerNorm" not in name:
                self.weights[name] = value.to(self.precision)

    @torch.inference_mode()
    def sums(self, sequences: Sequence[str]) -> Floats:
        sizes = [len(sequence) + 2 for sequence in sequences]
        words = (word for sequence in sequences for word in ("<cls>", *sequence, "<eos>"))
        tokens = np.array([self.tokens.get(word, self.tokens["X"]) for word in words])
        state = self.weights["embeddings.word_embeddings.weight"][tokens] * self.scale
        turns = self._turns(sizes)
        for number in range(self.layers):
            layer = f"encoder.layer.{number}"
            state += self._attention(state, f"{layer}.attention", sizes, turns)
            inner = self._linear(
                self._norm(state, f"{layer}.LayerNorm"), f"{layer}.intermediate.dense"
            )
            state += self._linear(functional.gelu(inner), f"{layer}.output.dense")
        state = self._norm(state, "encoder.emb_layer_norm_after")
        return torch.stack([each[1:-1].sum(dim=0) for each in state.split(sizes)]).cpu().numpy()

    def _turns(self, sizes: list[int]) -> Tensor:
        """The rotation of each pair at each token, which is how the model knows positions."""
        pairs = self.width // self.heads // 2
        speeds = _ROTARY_BASE ** -(torch.arange(pairs) / pairs)
        angles = torch.outer(torch.arange(max(sizes)), speeds)
        turns = torch.polar(torch.ones_like(angles), angles)
        return torch.cat([turns[:size] for size in sizes]).unsqueeze(1).to(self.device)

    def _attention(self, state: Tensor, name: str, sizes: list[int], turns: Tensor) -> Tensor:
        state = self._norm(state, f"{name}.LayerNorm").to(self.precision)
        both = self._linear(state, f"{name}.self.both").float()
        both = both.view(len(state), 2 * self.heads, -1)
        torch.view_as_complex(both.unflatten(-1, (-1, 2))).mul_(turns)
        value = self._linear(state, f"{name}.self.value").view(len(state), self.heads, -1)
        mix = _mix_on_cpu if self.device == "cpu" else _mix_on_gpu
        return self._linear(mix(both, value, sizes).flatten(1), f"{name}.output.dense")

    def _linear(self, state: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.linear(state.to(self.precision), weight, bias)

    def _norm(self, state: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(state, (self.width,), weight, bias, self.epsilon)


def _mix_on_cpu(both: Tensor, value: Tensor, sizes: list[int]) -> Tensor:
    mixed = torch.empty(value.shape)
    for parts in zip(*(part.split(sizes) for part in (both, value.float(), mixed)), strict=True):
        attend(*(part.numpy() for part in parts))
    return mixed


def _mix_on_gpu(both: Tensor, value: Tensor, sizes: list[int]) -> Tensor:
    parts = (*both.to(value.dtype).chunk(2, dim=1), value)
    by_sequence = (part.transpose(0, 1).unsqueeze(0).split(sizes, dim=2) for part in parts)
    mixed = map(functional.scaled_dot_product_attention, *by_sequence)
    return torch.cat([each[0].transpose(0, 1) for each in mixed])
