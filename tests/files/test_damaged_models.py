"""Whatever is done to a model folder, it either still works or is refused by name."""

import json
import shutil
from copy import deepcopy
from functools import reduce
from itertools import pairwise
from operator import getitem

import pytest

import otherwords as ow
from otherwords.errors import ModelError, OtherwordsError
from otherwords.files.model_folder import check_replaceable
from otherwords.lm.storage import open_lm

GONE = object()
VALUES = [GONE, None, -1, 1, 2.5, 8.0, 10**12, float("nan"), "x", [], [1], {}]
ONLY_FOR_READERS = {"history", "data", "settings", "weights", "tuning"}


@pytest.fixture(
    params=[
        "lm-1",
        "phrase-1",
        "phrase-2",
        "neural-1",
        "hub-1",
        "answers-1",
        "answers-2",
        "responses-1",
        "responses-2",
    ]
)
def model(request, stored, tmp_path):
    return shutil.copytree(stored / request.param, tmp_path / request.param)


def use(model):
    if model.name == "lm-1":
        return open_lm(model).log10p("a")
    if model.name.startswith("answers"):
        return ow.answer_set(
            "I zus the good fifox.", "Mi zuta fifo bon.", target="qaa", models=[model], language_check=False
        )
    if model.name.startswith("responses"):
        return ow.describe("SELECT count(*) FROM pets", rows=[(2,)], model=model)
    return ow.load(model, threads=1).nbest(["I don't have a dog."], 2)


def test_a_cut_missing_or_swapped_file_is_named(model):
    files = sorted(file for file in model.rglob("*") if file.is_file())
    for file, other in pairwise([*files, files[0]]):
        whole = file.read_bytes()
        for data in b"", whole[: len(whole) // 2], other.read_bytes(), None:
            file.unlink() if data is None else file.write_bytes(data)
            if data != whole:
                with pytest.raises(ModelError, match=file.name):
                    use(model)
        file.write_bytes(whole)
    assert use(model)


def test_a_model_from_a_newer_release_is_refused(model):
    manifest = json.loads((model / "model.json").read_text("utf-8"))
    (model / "model.json").write_text(json.dumps(manifest | {"version": 99}))
    with pytest.raises(ModelError, match=r"version 99.*Upgrade otherwords"):
        use(model)


def fields(manifest):
    for name, value in manifest.items():
        yield (name,)
        if isinstance(value, dict) and name not in ONLY_FOR_READERS:
            yield from ((name, inner) for inner in value)


def test_no_edit_to_the_manifest_gives_a_crash(model):
    manifest, refused = json.loads((model / "model.json").read_text("utf-8")), 0
    for *parents, name in fields(manifest):
        for value in VALUES[:2] if parents == ["files"] or name in ONLY_FOR_READERS else VALUES:
            holder = reduce(getitem, parents, edited := deepcopy(manifest))
            holder.pop(name) if value is GONE else holder.update({name: value})
            (model / "model.json").write_text(json.dumps(edited))
            try:
                use(model)
            except OtherwordsError:
                refused += 1
    assert refused > 30


@pytest.mark.parametrize("text", ["{", "[" * 100_000], ids=["cut", "deep"])
def test_an_unreadable_manifest_says_how_to_train_again(tmp_path, text):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(ModelError, match="is damaged"):
        ow.load(tmp_path)
    with pytest.raises(ModelError, match="Delete the folder"):
        check_replaceable(tmp_path)
