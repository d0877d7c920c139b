import shutil
import subprocess
import sys
from pathlib import Path

import receipts.client

PROGRAM = """
import importlib, pkgutil, sys, receipts_sdk
for module in pkgutil.walk_packages(receipts_sdk.__path__, "receipts_sdk."):
    importlib.import_module(module.name)
from receipts_sdk import *
print(sorted({"receipts", "ingest", "dashboard", "django", "psycopg"} & sys.modules.keys()))
"""


def test_under_its_own_name_it_needs_nothing_of_the_server(tmp_path):
    shutil.copytree(Path(receipts.client.__file__).parent, tmp_path / "receipts_sdk")
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
