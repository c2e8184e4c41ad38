"""Language models on disk: a model folder, which loads by memory map, or an ARPA file."""

from collections.abc import Sequence
from pathlib import Path

from otherwords.errors import InputError
from otherwords.files.atomic import write_bytes
from otherwords.files.corpus import warn_if_parallel
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, check_replaceable, open_model, read_manifest, write_model
from otherwords.lm.arpa_reader import read_arpa
from otherwords.lm.arpa_writer import write_arpa
from otherwords.lm.kneser_ney import estimate_ngrams
from otherwords.lm.model import LanguageModel
from otherwords.lm.ngrams import NGrams
from otherwords.lm.tables import pack
from otherwords.lm.text import read_sentence_ids
from otherwords.progress import step

KIND, VERSION = "lm", 1
_NAME = "lm"


def open_lm(path: StrPath) -> LanguageModel:
    """A model from a folder that `build_lm` wrote, or from anyone's ARPA file."""
    if Path(path).is_dir():
        return LanguageModel.load(open_model(path, KIND, VERSION), _NAME)
    with step("Reading the ARPA file"):
        ngrams, words = read_arpa(path)
        return LanguageModel(pack(ngrams), words, ngrams.order)


def build_lm(inputs: Sequence[StrPath], output: StrPath, order: int, threads: int | None = None) -> list[int]:
    """Estimate a model from text files, or convert one ARPA file. Gives the number of n-grams of each order.

    The output is an ARPA file if it is `-` or is named as one, and otherwise a folder.
    """
    as_arpa = str(output) == "-" or _named_arpa(output)
    if not as_arpa:
        check_replaceable(output)
        if (Path(output) / MANIFEST).exists() and (kind := read_manifest(output)["kind"]) != KIND:
            raise InputError(
                f"holds a {kind} model, which this would replace. Choose another output.", output
            )
    ngrams, words = _ngrams_from(inputs, order, threads)
    counts, order = ngrams.counts, ngrams.order
    with step("Writing the model"):
        if as_arpa:
            with write_bytes(output) as stream:
                write_arpa(ngrams, words, stream, threads)
        else:
            model = LanguageModel(pack(ngrams, threads), words, order)
            with write_model(
                output, KIND, VERSION, ngrams=counts, texts=[Path(p).name for p in inputs]
            ) as writer:
                model.save(writer, _NAME)
    return counts


def _named_arpa(path: StrPath) -> bool:
    return str(path).lower().endswith((".arpa", ".arpa.gz"))


def _ngrams_from(inputs: Sequence[StrPath], order: int, threads: int | None) -> tuple[NGrams, list[str]]:
    if arpa := next(filter(_named_arpa, inputs), None):
        if len(inputs) > 1:
            raise InputError("is an ARPA file, which cannot be mixed with other inputs. Pass it alone.", arpa)
        with step("Reading the ARPA file"):
            return read_arpa(arpa)
    for path in inputs:
        warn_if_parallel(path)
    with step("Reading the text"):
        sentences, words = read_sentence_ids(inputs, threads)
    if not words:
        raise InputError("has no words. Pass text with one sentence a line.", inputs[0])
    with step("Estimating"):
        return estimate_ngrams(sentences, len(words), order, threads), words
