import os
import signal
import socket

import grpc
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.load import bodies_of_batch
from tests.support.server import Server, eventually, running_server


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda number: number.name)
def test_a_signal_from_the_terminal_stops_everything(data_dir, number):
    with Server(data_dir) as server:
        assert server.get("/readyz").status_code == 200
        server.client.close()
        family = psutil.Process(server.process.pid).children(recursive=True)
        os.killpg(server.process.pid, number)
        assert server.process.wait(60) == 0
        assert [one for one in family if one.is_running() and one.status() != psutil.STATUS_ZOMBIE] == []
        assert "Traceback" not in server.output


def test_a_taken_port_is_named_before_anything_starts(tmp_path, taken_port):
    done = Server(tmp_path).run("serve", "--port", taken_port)
    assert done.returncode == 2
    assert f"127.0.0.1:{taken_port}: another program is using that port" in done.stderr
    assert not (tmp_path / "postgres").exists()


def test_a_bad_setting_is_named(data_dir):
    done = Server(data_dir, env={"RECEIPTS_AUTH": "maybe"}).run("serve", "--port", 0, "--grpc-port", "off")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "RECEIPTS_AUTH" in done.stderr


def test_grpc_is_left_off_when_its_port_is_taken(data_dir, taken_port):
    with Server(data_dir, "--grpc-port", str(taken_port)) as server:
        assert f"off, since another program is using that port ({taken_port})" in server.output
        assert server.get("/readyz").status_code == 200


def test_spans_arrive_over_grpc():
    with running_server("--web-processes", "2") as server:
        with grpc.insecure_channel(f"127.0.0.1:{server.grpc_port}") as channel:
            export = channel.unary_unary("/opentelemetry.proto.collector.trace.v1.TraceService/Export")
            for body in bodies_of_batch(0):
                export(body, wait_for_ready=True, timeout=60)
        assert server.wait_until_judged() == {"spans": 30, "runs": 10, "pending": 0}
        assert '"level":"error"' not in server.output


def test_another_command_leaves_the_servers_database_running(data_dir):
    with Server(data_dir) as server:
        postmaster = server.cluster.postmaster()
        assert server.run("rejudge").returncode == 0
        assert server.cluster.postmaster() == postmaster


def test_web_and_worker_run_apart_and_the_metrics_show_the_backlog(tmp_path):
    def metrics():
        families = text_string_to_metric_families(web.get("/metrics").text)
        return {(one.name, one.labels.get("reason")): one.value for family in families for one in family.samples}

    with Server(tmp_path, command="web") as web:
        for body in bodies_of_batch(0):
            web.post(body).raise_for_status()
        assert web.post(b"\xff\xff").status_code == 400
        waiting = metrics()
        assert (waiting["receipts_backlog", None], waiting["receipts_runs", None]) == (30, 0)
        assert waiting["receipts_lag_seconds", None] > 0
        assert (waiting["receipts_refusals_total", "bad_body"], waiting["receipts_refusals_total", "backlog"]) == (1, 0)

        with Server(tmp_path, "--heartbeat", str(tmp_path / "beat"), command="worker") as worker:
            web.wait_until_judged()
            eventually((tmp_path / "beat").exists, "a heartbeat")
            assert worker.stop() == 0
        judged = metrics()
        assert [judged[f"receipts_{name}", None] for name in ("backlog", "lag_seconds", "runs")] == [0, 0, 10]


def test_behind_a_login_only_the_health_checks_are_open(data_dir):
    with Server(data_dir, env={"RECEIPTS_AUTH": "required"}) as server:
        assert [server.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [200, 200, 401]
