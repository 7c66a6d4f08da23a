#!/usr/bin/env python3
"""Stores the training code's logits for some lists, which the library's are tested against."""

import json
from pathlib import Path

import torch
from lists import MAX_RIVALS, RIVAL_MARGIN, first_pass
from network import Batch, Network, base_folder
from slots import Vocabulary, ask

FOLDER = Path(__file__).resolve().parent
OUT = FOLDER.parents[1] / "tests/fixtures/reranker/logits.json"
# Model-written: keys in full pinyin, and the text before them.
INPUTS = [
    ("shu", "我买了一本"),
    ("gongshi", ""),
    ("gongshi", "这道题要用到一个数学"),
    ("xian", "明年想去"),
    ("zhegefanganhaiyaozaixiugai", "经理看完PPT以后说，"),
    ("tayijingshiquleyishi", ""),
    ("qingbazhefenbaogaojiaogeita", "小李的妈妈在3楼等着，"),
    ("yuanzilidelishukailemanshudebaihua", ""),
    ("shiyanjieguoheyuqideyizhi", "他们把药剂的浓度降低了一半，又重复了三次，"),
]


def main() -> None:
    base = base_folder()
    vocabulary, network = Vocabulary(base / "vocab.txt"), Network(base, torch.float32)
    network.load_adapter(FOLDER / "adapter.safetensors")
    composer, examples = first_pass(), []
    composer.set_option("typos", False)
    for keys, context in INPUTS:
        composer.clear()
        composer.context = context
        composer.type(keys)
        found = composer.candidates(MAX_RIVALS)
        # Where the syllables are spelt out, their lengths say which keys each character has.
        found = [it for it in found if it.pinyin.replace(" ", "") == keys != it.text]
        found = [it for it in found if 0 <= found[0].score - it.score <= RIVAL_MARGIN]
        tokens = [token for token, _ in vocabulary.choices(context)]
        question = ask(vocabulary, tokens, [(it.text, it.score) for it in found])
        with torch.no_grad():
            logits = network(Batch.of([[question]])).tolist()
        rivals = [
            [it.text, it.pinyin, round(it.score, 4), round(logit, 3)]
            for it, logit in zip(found, logits, strict=True)
        ]
        examples.append(json.dumps({"context": context, "rivals": rivals}, ensure_ascii=False))
    OUT.write_text("[\n" + ",\n".join(examples) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
