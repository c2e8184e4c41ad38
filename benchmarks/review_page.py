"""How fast the review page, `grade` and `export` are on a course of 5,000 prompts. Needs Chromium.

python benchmarks/review_page.py
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from otherwords.answers import AnswerBuilder, read_course, write_sets

N_PROMPTS = 5000
COMMAND = [sys.executable, "-m", "otherwords", "-q"]
# From a key to the frame after the page's last change.
PRESS = """async (key) => {
  const start = performance.now(), answers = document.getElementById("answers");
  const drawn = new Promise((done) => new MutationObserver(done).observe(answers, { childList: true }));
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await drawn;
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def write_course(path):
    built = list(AnswerBuilder().build(read_course(Path(__file__).parent.parent / "examples/course.csv")))
    chosen = [built[n % len(built)] for n in range(N_PROMPTS)]
    write_sets((replace(s, id=str(n), prompt=f"{s.prompt} {n}") for n, s in enumerate(chosen)), path)
    print(f"{N_PROMPTS:,} prompts, {sum(map(len, chosen)):,} answers")


def time_page(path):
    start = time.perf_counter()
    with subprocess.Popen(
        [*COMMAND, "review", path, "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = server.stdout.readline().strip()
            print(f"review starts in {time.perf_counter() - start:.2f} s")
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                start = time.perf_counter()
                page.goto(url)
                page.wait_for_selector("#answers li")
                print(f"the page loads in {time.perf_counter() - start:.2f} s")
                for name, key in ("next prompt", "ArrowRight"), ("a decision, saved", "r"), ("undo", "u"):
                    median = statistics.median(page.evaluate(PRESS, key) for _ in range(20))
                    print(f"{name}: median {median:.0f} ms")
        finally:
            server.terminate()


def time_command(*arguments):
    start = time.perf_counter()
    subprocess.run([*COMMAND, *arguments], check=True, stdout=subprocess.DEVNULL)
    print(f"{arguments[0]} {' '.join(arguments[2:])}: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_course(sets := f"{folder}/sets.jsonl")
        time_page(sets)
        time_command("grade", sets, "--id", "4", "tenho um gtao")
        for platform in "moodle", "anki":
            time_command("export", sets, "--as", platform)
