"""Times the reranker's forward pass beside ONNX Runtime's int8, each on one thread.

It needs torch, transformers, onnx and onnxruntime from PyPI.
"""

import argparse
import subprocess
import time
from pathlib import Path
from statistics import median

import numpy
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from transformers import BertModel

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "target/bench"
ROUNDS, PASSES = 9, 30


class Encoder(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(
            "google-bert/bert-base-chinese", add_pooling_layer=False, attn_implementation="eager"
        )

    def forward(self, tokens: torch.Tensor) -> object:
        return self.bert(input_ids=tokens).last_hidden_state


def export() -> Path:
    """BERT's encoder alone, with ONNX Runtime's fusions and dynamic quantisation."""
    plain, fused, quantised = (FOLDER / f"bert-{it}.onnx" for it in ("plain", "fused", "int8"))
    if not quantised.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        torch.onnx.export(
            Encoder().eval(),
            (torch.ones(1, 12, dtype=torch.long),),
            plain,
            input_names=["tokens"],
            dynamic_axes={"tokens": {1: "length"}},
            dynamo=False,
        )
        optimize_model(str(plain), num_heads=12, hidden_size=768).save_model_to_file(str(fused))
        options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
        quantize_dynamic(fused, quantised, per_channel=True, extra_options=options)
        plain.unlink()
        fused.unlink()
    return quantised


def time_theirs(session: onnxruntime.InferenceSession, tokens: int) -> float:
    inputs, times = {"tokens": numpy.arange(1000, 1000 + tokens)[None]}, []
    for _ in range(PASSES):
        start = time.perf_counter()
        session.run(None, inputs)
        times.append(time.perf_counter() - start)
    return 1e3 * median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reranker", type=Path)
    reranker = parser.parse_args().reranker
    subprocess.run(["cargo", "build", "--release", "--example", "forward"], cwd=ROOT, check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(export(), options)
    print(f"| Tokens | Yinzi (ms) | ONNX Runtime {onnxruntime.__version__} |\n|---:|---:|---:|")
    for tokens in 12, 28:
        command = [ROOT / "target/release/examples/forward", reranker, tokens, PASSES]
        # They take turns, so that a busy spell slows them alike.
        rounds = [
            (float(subprocess.check_output(list(map(str, command)))), time_theirs(session, tokens))
            for _ in range(ROUNDS)
        ]
        ours, theirs = (median(times) for times in zip(*rounds, strict=True))
        print(f"| {tokens} | {ours:.1f} | {theirs:.1f} |")


if __name__ == "__main__":
    main()
