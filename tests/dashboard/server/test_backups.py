import subprocess

import psycopg
import pytest

from tests.support.load import bodies_of_batch
from tests.support.server import RECEIPTS, Server, running_server

RUN = f"{2:032x}"


def every_row(server):
    with psycopg.connect(server.database_url) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        return {name: connection.execute(f"SELECT t::text FROM {name} t ORDER BY 1").fetchall() for (name,) in tables}


@pytest.fixture(scope="module")
def original():
    with running_server() as server:
        for body in bodies_of_batch(0):
            server.post(body).raise_for_status()
        server.wait_until_judged()
        done = server.run("backup", server.data_dir / "backup")
        assert done.returncode == 0, done.stderr
        yield server


def test_a_round_trip_keeps_every_row_and_the_copy_works_on(original, tmp_path):
    backup, copy = original.data_dir / "backup", Server(tmp_path)
    assert backup.stat().st_mode & 0o077 == 0
    assert "Restored 10 runs" in copy.run("restore", backup).stdout
    with copy.cluster.in_use():
        restored, stored = every_row(copy), every_row(original)
        assert restored.keys() == stored.keys()
        for table in ("ingest_chunk", "receipts_judgedrun", "receipts_storedreceipt", "receipts_project"):
            assert restored[table] == stored[table] != []
    with copy:
        assert copy.receipt(RUN) == original.receipt(RUN)
        for body in bodies_of_batch(1):
            copy.post(body).raise_for_status()
        assert copy.wait_until_judged() == {"spans": 60, "runs": 20, "pending": 0}


def test_a_backup_goes_through_a_pipe(original, tmp_path):
    with subprocess.Popen([*RECEIPTS, "backup", "-"], env=original.env, stdout=subprocess.PIPE) as backup:
        assert "Restored 10 runs" in Server(tmp_path).run("restore", "-", stdin=backup.stdout).stdout


def test_a_database_in_use_is_never_overwritten(original):
    done = original.run("restore", original.data_dir / "backup")
    assert (done.returncode, "not empty" in done.stderr) == (2, True)
    assert original.wait_until_judged()["runs"] == 10


def test_a_broken_backup_changes_nothing(original, tmp_path):
    copy, whole = Server(tmp_path / "data"), (original.data_dir / "backup").read_bytes()
    for content, cause in [(b"", "is not a file as"), (whole[:-200], "nothing was changed")]:
        (tmp_path / "broken").write_bytes(content)
        done = copy.run("restore", tmp_path / "broken")
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    with copy.cluster.in_use():
        assert every_row(copy) == {}


def test_a_mistyped_data_folder_does_not_replace_a_good_backup(tmp_path):
    (tmp_path / "backup").write_text("good")
    done = Server(tmp_path / "typo").run("backup", tmp_path / "backup")
    assert (done.returncode, "there is no database" in done.stderr) == (2, True)
    assert (tmp_path / "backup").read_text() == "good"
