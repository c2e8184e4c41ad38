"""What every peer benchmark shares: running a command and measuring it, kept inputs, and the table."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

# A child starts out with its parent's peak memory, so a small fresh process does the starting.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    megabytes = used.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    print(time.perf_counter() - start, used.ru_utime + used.ru_stime, megabytes, file=report)
sys.exit(status != 0)
"""


class CommandFailed(Exception):
    pass


@dataclass(frozen=True)
class Usage:
    """Adding two gives the usage of running one after the other."""

    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_megabytes: float = 0.0  # of the largest process

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.wall_seconds + other.wall_seconds,
            self.cpu_seconds + other.cpu_seconds,
            max(self.peak_megabytes, other.peak_megabytes),
        )


@dataclass(frozen=True)
class Result:
    system: str
    usage: Usage
    quality: str = ""


@dataclass(frozen=True)
class Comparison:
    title: str  # the work and its size
    ours: Result
    peers: Sequence[Result] = field(default_factory=list)

    def __str__(self) -> str:
        rows = [f"{self.title}\n  {'':14}{'wall s':>9}{'CPU s':>9}{'peak MB':>9}{'ratio':>8}  quality"]
        for result in (self.ours, *self.peers):
            usage = result.usage
            ratio = "" if result is self.ours else f"{usage.wall_seconds / self.ours.usage.wall_seconds:.1f}x"
            rows.append(
                f"  {result.system:14}{usage.wall_seconds:9.2f}{usage.cpu_seconds:9.2f}"
                f"{usage.peak_megabytes:9.0f}{ratio:>8}  {result.quality}"
            )
        return "\n".join(rows)


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path  # kept between runs; one for each size
    threads: int
    small: bool  # inputs that only show whether the case works

    def found(self, *programs: str) -> bool:
        """Whether a peer's programs are all on PATH. Says which are not."""
        missing = [program for program in programs if shutil.which(program) is None]
        if missing:
            print(f"Not on PATH, so left out: {', '.join(missing)}", file=sys.stderr)
        return not missing

    def prepared(self, name: str, make: Callable[[Path], object]) -> Path:
        """An untimed input. `make` writes the file or folder, unless an earlier run finished it."""
        path, finished = self.work / name, self.work / f".{name}.finished"
        if not (path.exists() and finished.exists()):
            finished.unlink(missing_ok=True)
            shutil.rmtree(path, ignore_errors=True)
            make(path)
            finished.touch()
        return path

    def fresh_folder(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir()
        return self.work / name

    def ours(self, *arguments: object, stdin: Path | None = None, stdout: Path | None = None) -> Usage:
        """Run `otherwords`. Run it on a tiny input first, so that compilation is not timed."""
        return self.run(sys.executable, "-m", "otherwords", *arguments, stdin=stdin, stdout=stdout)

    def shell(self, script: str, folder: Path) -> Usage:
        return self.run("bash", "-euo", "pipefail", "-c", f"cd {shlex.quote(str(folder))}\n{script}")

    def run(self, *command: object, stdin: Path | None = None, stdout: Path | None = None) -> Usage:
        """Measure a whole command, with the processes that it starts."""
        words, report, log = list(map(str, command)), self.work / ".usage", self.work / "last.log"
        with ExitStack() as files:
            errors = files.enter_context(log.open("wb"))
            finished = subprocess.run(
                [sys.executable, "-S", "-c", _LAUNCHER, report, *words],
                stdin=files.enter_context(stdin.open("rb")) if stdin else subprocess.DEVNULL,
                stdout=files.enter_context(stdout.open("wb")) if stdout else errors,
                stderr=errors,
                env={**os.environ, "OMP_NUM_THREADS": str(self.threads)},
            )
        if finished.returncode:
            raise CommandFailed(f"{shlex.join(words)}\n{log.read_text('utf-8', 'replace')[-2000:]}")
        return Usage(*map(float, report.read_text().split()))
