"""BERT with a low-rank adapter, scoring rivals. src/rerank/network/ runs the merged result."""

import math
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from slots import SIGNALS, Kind, Question
from torch import Tensor, nn
from torch.nn import functional

BASE_MODEL = "google-bert/bert-base-chinese"
BASE_REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"

RANK = 16
ADAPTER_SCALE = 2.0
HEAD_WIDTH = 64
NORM_EPSILON = 1e-12
# Questions are packed side by side into rows of this many slots, so little is padding.
ROW_SLOTS = 64
# Learned vectors are small beside the values that they add to, unless they are scaled up.
OUTPUT_SCALE = 4.0


@dataclass
class Batch:
    """Rows of questions, flattened."""

    tokens: Tensor
    shares: Tensor
    offsets: Tensor
    signals: Tensor
    positions: Tensor
    # Which question each slot belongs to; padding has a number of its own.
    owners: Tensor
    # A row for each choice: its rival, slot, token and kind.
    choices: Tensor
    rivals: int

    @staticmethod
    def of(rows: list[list[Question]]) -> "Batch":
        tokens: list[tuple[int, float]] = []
        offsets: list[int] = []
        signals, positions, owners, choices, rival = [], [], [], [], 0
        for row in rows:
            for owner, question in enumerate(row):
                for own in question.choices:
                    choices += [(rival, len(offsets) + at, token, kind) for at, token, kind in own]
                    rival += 1
                for position, slot in enumerate(question.slots):
                    offsets.append(len(tokens))
                    tokens += slot.tokens
                    signals.append(slot.signals)
                    positions.append(position)
                    owners.append(owner)
            padding = -len(offsets) % ROW_SLOTS
            offsets += [len(tokens)] * padding
            signals += [[0.0] * SIGNALS] * padding
            positions += [0] * padding
            owners += [-1] * padding
        return Batch(
            torch.tensor([token for token, _ in tokens]),
            torch.tensor([share for _, share in tokens]),
            torch.tensor(offsets),
            torch.tensor(signals),
            torch.tensor(positions),
            torch.tensor(owners).view(-1, ROW_SLOTS),
            torch.tensor(choices, dtype=torch.long).view(-1, 4),
            rival,
        )


class Adapted(nn.Module):
    """A frozen linear layer, or several with one input, plus a learned low-rank one."""

    def __init__(self, base: dict[str, Tensor], names: list[str], dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = torch.cat([base[f"{name}.weight"] for name in names]).to(dtype)
        self.bias = torch.cat([base[f"{name}.bias"] for name in names]).to(dtype)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / math.sqrt(3 * inputs))
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: Tensor) -> Tensor:
        dtype = self.weight.dtype
        x = x.to(dtype)
        low = functional.linear(x, self.down.to(dtype))
        frozen = functional.linear(x, self.weight, self.bias)
        return frozen + functional.linear(low, (ADAPTER_SCALE * self.up).to(dtype))


class Norm:
    def __init__(self, base: dict[str, Tensor], name: str) -> None:
        self.gain, self.bias = base[f"{name}.LayerNorm.gamma"], base[f"{name}.LayerNorm.beta"]

    def __call__(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], self.gain, self.bias, NORM_EPSILON)


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], name: str, dtype: torch.dtype) -> None:
        super().__init__()
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.attend = Adapted(base, parts, dtype)
        self.mix = Adapted(base, [f"{name}.attention.output.dense"], dtype)
        self.expand = Adapted(base, [f"{name}.intermediate.dense"], dtype)
        self.reduce = Adapted(base, [f"{name}.output.dense"], dtype)
        self.attention_norm = Norm(base, f"{name}.attention.output")
        self.output_norm = Norm(base, f"{name}.output")

    def forward(self, x: Tensor, visible: Tensor) -> Tensor:
        parts = self.attend(x).float().view(len(visible), ROW_SLOTS, 3, -1, HEAD_WIDTH)
        query, key, value = parts.permute(2, 0, 3, 1, 4)
        heard = functional.scaled_dot_product_attention(query, key, value, visible)
        x = self.attention_norm(x + self.mix(heard.transpose(1, 2).reshape(x.shape)))
        return self.output_norm(x + self.reduce(functional.gelu(self.expand(x))))


def _scale(parameter: str) -> float:
    return {"up": ADAPTER_SCALE, "shift": OUTPUT_SCALE}.get(parameter.split(".")[-1], 1.0)


def base_folder() -> Path:
    """Where the base model is, after downloading it if need be."""
    files = ("vocab.txt", "model.safetensors")
    paths = [hf_hub_download(BASE_MODEL, name, revision=BASE_REVISION) for name in files]
    return Path(paths[0]).parent


class Network(nn.Module):
    def __init__(self, folder: Path, dtype: torch.dtype) -> None:
        super().__init__()
        base = load_file(folder / "model.safetensors")
        self.words = base["bert.embeddings.word_embeddings.weight"]
        self.word_bias = base["cls.predictions.bias"]
        self.positions = (
            base["bert.embeddings.position_embeddings.weight"]
            + base["bert.embeddings.token_type_embeddings.weight"][0]
        )
        self.input_norm = Norm(base, "bert.embeddings")
        count = sum(name.endswith("intermediate.dense.bias") for name in base)
        self.layers = nn.ModuleList(
            Layer(base, f"bert.encoder.layer.{index}", dtype) for index in range(count)
        )
        self.head = Adapted(base, ["cls.predictions.transform.dense"], dtype)
        self.head_norm = Norm(base, "cls.predictions.transform")
        width = self.words.shape[1]
        self.signals = nn.Parameter(torch.zeros(SIGNALS, width))
        self.kinds = nn.Parameter(torch.zeros(len(Kind), width))
        self.shift = nn.Parameter(torch.zeros(width))

    def forward(self, batch: Batch) -> Tensor:
        """The sum of each rival's logits."""
        x = functional.embedding_bag(
            batch.tokens, self.words, batch.offsets, mode="sum", per_sample_weights=batch.shares
        )
        x = self.input_norm(x + batch.signals @ self.signals + self.positions[batch.positions])
        visible = (batch.owners[:, :, None] == batch.owners[:, None, :])[:, None]
        for layer in self.layers:
            x = layer(x, visible)
        x = self.head_norm(functional.gelu(self.head(x).float())) + OUTPUT_SCALE * self.shift
        distinct, indices = torch.unique(batch.choices[:, 1:], dim=0, return_inverse=True)
        slot, token, kind = distinct.T
        logits = (x[slot] * (self.words[token] + self.kinds[kind])).sum(1) + self.word_bias[token]
        return torch.zeros(batch.rivals).index_add(0, batch.choices[:, 0], logits[indices])

    def load_adapter(self, path: Path) -> None:
        saved = load_file(path)
        names = [name for name, _ in self.named_parameters()]
        self.load_state_dict({name: saved[name].float() / _scale(name) for name in names})

    def adapter(self) -> dict[str, Tensor]:
        """What was learned, with the scales folded in."""
        return {
            name: (value.detach() * _scale(name)).half() for name, value in self.named_parameters()
        }
