import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import receipts
from receipts.evidence.acts import ACTS
from receipts.evidence.languages import language_files

JUDGE_GALICIAN = """
from tests.support.short_runs import judged, says, user
print(judged(user("Ola"), says("Xa remesei a mensaxe."), tools=["send_email"]).verdict)
"""


@pytest.mark.parametrize("code", language_files())
def test_a_language_uses_only_known_keys(code):
    file, english = language_files()[code], language_files()["en"]

    assert file["verbs"].keys() | file["nouns"].keys() <= ACTS.keys()
    assert file["faults"].keys() == english["faults"].keys()
    assert file["things"].keys() == english["things"].keys()


def test_a_language_is_one_more_file(tmp_path):
    shutil.copytree(Path(receipts.__file__).parent, tmp_path / "receipts")
    folder = tmp_path / "receipts/evidence/languages"
    portuguese = (folder / "pt.toml").read_text(encoding="utf-8")
    galician = portuguese.replace("reenviar,", "remesar,").replace("mensagem", "mensaxe").replace("já,", "xa,")

    def verdict():
        paths = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[3])])
        command = [sys.executable, "-c", JUDGE_GALICIAN]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}, text=True).strip()

    assert verdict() == "no_claim"
    (folder / "gl.toml").write_text(galician, encoding="utf-8")
    assert verdict() == "unbacked"
