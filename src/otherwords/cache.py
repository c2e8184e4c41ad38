"""Where compiled kernels and converted models are kept. Everything there can be made again."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("OTHERWORDS_CACHE") or platformdirs.user_cache_dir("otherwords"))
