"""Make the example shop's database: python examples/make_shop.py shop.sqlite"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

target = Path(sys.argv[1] if len(sys.argv) > 1 else "shop.sqlite")
if target.exists():
    print(f"{target} is already there, and was left as it is.", file=sys.stderr)
else:
    target.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(target)) as connection:
        connection.executescript(Path(__file__).with_name("shop.sql").read_text())
