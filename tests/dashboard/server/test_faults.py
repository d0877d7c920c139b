"""Real processes are killed under load. What was acknowledged must be there afterwards, once, and judged."""

import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import psycopg
import pytest
import zstandard

from ingest.otlp.decode import decode
from ingest.records import Origin
from tests.support.load import RUNS_A_BATCH, SPANS_A_RUN, Load, bodies_of_batch, deliver, run_spans
from tests.support.otlp_bodies import traces_body
from tests.support.server import Server, eventually, running_server

TIMES = 2


@pytest.fixture
def server():
    with running_server() as server:
        yield server


def assert_nothing_lost(server, batches, copies=1):
    runs = [batch * RUNS_A_BATCH + place for batch in batches for place in range(RUNS_A_BATCH)]
    status = server.wait_until_judged()
    assert (status["runs"], status["spans"]) == (len(runs), len(runs) * SPANS_A_RUN)
    with psycopg.connect(server.database_url) as connection:
        bodies = connection.execute("SELECT body FROM ingest_chunk").fetchall()
        judged = connection.execute("SELECT run_id, verdict, span_count, open FROM receipts_judgedrun").fetchall()
        assert connection.execute("SELECT reason FROM ingest_setaside").fetchall() == []
    spans = [span for (body,) in bodies for span in decode(zstandard.decompress(body), "traces", Origin())]
    assert Counter((int(span.trace_id, 16) - 1, int(span.span_id, 16)) for span in spans) == {
        (run, place + 1): copies for run in runs for place in range(SPANS_A_RUN)
    }
    assert sorted(judged) == sorted(
        (f"{run + 1:032x}", "contradicted" if run % 2 else "backed", SPANS_A_RUN, False) for run in runs
    )


@pytest.mark.parametrize("kind", [0, 1], ids=["web process", "worker"])
def test_kill_9_of_a_child(server, kind):
    killed = []
    with Load(server.url) as load:
        for _ in range(TIMES):
            [victim] = eventually(lambda: [one for one in server.children()[kind] if one not in killed], "a new child")
            load.let_flow()
            victim.kill()
            killed.append(victim)
        load.let_flow()
    assert_nothing_lost(server, load.batches)


@pytest.mark.parametrize("with_children", [False, True], ids=["the postmaster", "every process"])
def test_kill_9_of_postgres(server, with_children):
    with Load(server.url) as load:
        for _ in range(TIMES):
            postmaster = server.cluster.postmaster()
            for victim in [postmaster, *(postmaster.children() if with_children else [])]:
                with suppress(psutil.NoSuchProcess):
                    victim.kill()
            eventually(lambda old=postmaster: server.cluster.postmaster() not in (None, old), "another Postgres")
            load.let_flow()
    assert_nothing_lost(server, load.batches)


def test_kill_9_of_serve_itself(server):
    with Load(server.url) as load:
        orphans = [child for kind in server.children() for child in kind]
        server.stop(signal.SIGKILL)
        server.start()
        load.let_flow()
    assert all(not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE for orphan in orphans)
    assert_nothing_lost(server, load.batches)
    assert server.stop() == 0
    assert not server.cluster.is_running()


def test_a_restart_of_an_outside_database(tmp_path):
    outside = Server(tmp_path / "database").cluster
    with outside.in_use(), running_server(env={"DATABASE_URL": outside.url}) as server:
        with Load(server.url) as load:
            outside.postmaster().send_signal(signal.SIGINT)
            eventually(lambda: not outside.is_running(), "the database to stop")
            refusal = server.post(bodies_of_batch(0)[0])
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "1")
            assert [server.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
            outside.start()
            load.let_flow()
        assert_nothing_lost(server, load.batches)
        assert server.get("/readyz").status_code == 200


def test_two_workers_and_two_senders_on_the_same_traces_in_opposite_order():
    batches = range(12)
    runs = [run_spans(number) for number in range(len(batches) * RUNS_A_BATCH)]
    forwards = [body for batch in batches for body in bodies_of_batch(batch)]
    # Cut up in another way, so that the copies are other chunks and only the judge can tell them for repeats.
    backwards = [
        traces_body(*[span for run in runs[start : start + RUNS_A_BATCH] for span in run][::-1])
        for start in range(0, len(runs), RUNS_A_BATCH)
    ]

    def send(bodies):
        with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
            return sum(deliver(client, body) for body in bodies)

    with running_server("--workers", "2", "--web-processes", "2") as server, ThreadPoolExecutor(4) as senders:
        assert list(senders.map(send, [forwards, forwards[::-1], backwards, backwards[::-1]])) == [0] * 4
        assert_nothing_lost(server, batches, copies=2)
        assert "deadlock" not in (server.data_dir / "postgres.log").read_text()
