"""Writing pairs: as TSV to one output, or as aligned text to two."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO

from otherwords.corpus.blocks import Block
from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting, write_bytes
from otherwords.parallel import bounded_map


def check_outputs(outputs: Sequence[str], inputs: Sequence[str], others: Iterable[str | None] = ()) -> None:
    """Raise unless `outputs` can take pairs, and neither they nor `others` would destroy a file."""
    if len(outputs) > 2:
        raise InputError("-o is given more than twice. Name one TSV file, or a source and a target file.")
    if inputs.count("-") > 1:
        raise InputError("can be read only once. Name a file for the other inputs.", "-")
    every_output = [*outputs, *filter(None, others)]
    places = [Path(output).resolve() for output in every_output]
    for output, place in zip(every_output, places, strict=True):
        refuse_overwriting(output, inputs)
        if places.count(place) > 1:
            raise InputError("is named for two outputs. Give each its own file.", output)
        if output.lower().endswith((".tmx", ".tmx.gz")):
            raise InputError("pairs are written as TSV, not TMX. Name the output .tsv or .tsv.gz.", output)


@contextmanager
def _all_or_nothing(output: str) -> Iterator[IO[bytes]]:
    with write_bytes(output) as stream:
        if output != "-":
            yield stream
            return
        with TemporaryFile() as held_back:
            yield held_back
            held_back.seek(0)
            copyfileobj(held_back, stream)


def write_pairs(blocks: Iterable[Block], outputs: Sequence[str]) -> None:
    """If the blocks fail part-way, nothing is written."""
    with ExitStack() as stack:
        streams = [stack.enter_context(_all_or_nothing(output)) for output in outputs]

        def write(block: Block) -> None:
            for side, stream in enumerate(streams):
                stream.write((block.data if len(streams) == 1 else block.column(side)).data)

        writer = stack.enter_context(ThreadPoolExecutor(1))  # so that the disk does not hold up reading
        deque(bounded_map(writer, write, blocks, in_flight=4), maxlen=0)
        for stream in streams:  # a full disk must show before either side takes its place
            stream.flush()
