"""Measures Receipts beside MLflow on one Postgres. docs/performance.md gives the method."""

import argparse
import os
import platform
import runpy
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from urllib.parse import urlencode

import psutil
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from benchmarks import ingest, pages, servers, workload
from benchmarks.meters import Database, peak_memory
from dashboard.server.database import connect_django, temporary_database
from dashboard.server.launch import exit_on_sigterm

PARTS = ("mlflow", "ingest", "restart", "pages")
Batches = Callable[[int, int], list[bytes]]


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--skip", action="append", default=[], choices=PARTS, help="leave a part out")
    parser.add_argument("--batches", type=int, default=120, help="of 512 spans, for each load (%(default)s)")
    parser.add_argument("--runs", type=int, nargs="+", default=[100_000, 1_000_000], help="sizes to time the pages at")
    parser.add_argument("--workload", type=Path, help="a Python file with batches(count, seed), in place of the usual")
    parser.add_argument("--mlflow", type=Path, help="its program (default: installed into the cache folder)")
    parser.add_argument("--database-url", help="an empty database on this machine, such as a Citus coordinator's")
    parser.add_argument("--verbose", action="store_true", help="show the time of every address")
    return parser.parse_args()


def show(name: str, figure: str) -> None:
    print(f"{name:<52}{figure}", flush=True)


def measure_mlflow(folder: Path, database: Database, batches: Batches, arguments: argparse.Namespace) -> ingest.Cost:
    database.ask("CREATE DATABASE benchmark_mlflow")
    try:
        own = Database(make_conninfo(database.url, dbname="benchmark_mlflow"))
        uri = "postgresql+psycopg2://?" + urlencode(conninfo_to_dict(own.url))
        with servers.mlflow(folder, arguments.mlflow, uri) as server:
            cost = ingest.cost_of(server, own, batches(max(arguments.batches // 6, 2), 1), judged=False)
    finally:
        database.ask("DROP DATABASE benchmark_mlflow WITH (FORCE)")
    show("MLflow: spans stored per CPU-second", f"{cost.spans_a_cpu_second:,.0f}")
    show("MLflow: database bytes per span", f"{cost.bytes_a_span:,.0f}")
    return cost


def measure_ingest(folder: Path, database: Database, batches: Batches, count: int, rival: ingest.Cost | None) -> None:
    def speed(cost: ingest.Cost) -> str:
        ratio = f"{cost.spans_a_cpu_second / rival.spans_a_cpu_second:.1f} times MLflow; " if rival else ""
        return f"{cost.spans_a_cpu_second:,.0f} ({ratio}{cost.database_share:.0%} of it in Postgres)"

    with servers.receipts(folder, database.url, "serve") as server:
        cost = ingest.cost_of(server, database, batches(count + 1, 1), judged=True)
        show("Spans stored and judged per CPU-second", speed(cost))
        share = f" ({cost.bytes_a_span / rival.bytes_a_span:.2f} of MLflow's)" if rival else ""
        show("Database bytes per span", f"{cost.bytes_a_span:,.0f}{share}")
        show("Last span to verdict at 100 spans a second, p95", f"{ingest.verdict_wait_ms(server.client, 20):.0f} ms")
        bodies = batches(count, 2)
        with peak_memory(server.process) as samples:
            show(
                "Run list while ingest is saturated, p95",
                f"{ingest.list_ms_while_saturated(server.client, bodies):.0f} ms",
            )
        show("Peak memory of the app's processes", f"{max(samples) / 1e6:.0f} MB")
    with servers.receipts(folder, database.url, "web") as server:
        show(
            "Spans acknowledged per CPU-second",
            speed(ingest.cost_of(server, database, batches(count + 1, 3), judged=False)),
        )


def measure_restart(folder: Path) -> None:
    waits = []
    for _ in range(6):
        with servers.receipts(folder, None, "serve") as server:
            waits.append(server.seconds_until_ready)
    show("Restart until ready, with Postgres, slowest of 5", f"{max(waits[1:]):.2f} s")


def measure_pages(folder: Path, database: Database, arguments: argparse.Namespace) -> None:
    os.environ.update(DATABASE_URL=database.url, RECEIPTS_DATA_DIR=str(folder))
    with servers.receipts(folder, database.url, "serve", "--demo") as server, connect_django():
        from benchmarks.filling import Filler
        from receipts.models import DEMO_PROJECT, Project

        ingest.wait_until_judged(server.client)
        filler = Filler(Project.objects.get(slug=DEMO_PROJECT))
        for runs in sorted(arguments.runs):
            filler.fill_to(runs)
            database.checkpoint()
            for kind, times in pages.page_times_ms(server.client).items():
                show(f"{kind} at {runs:,} runs, slowest p95", f"{max(times.values()):.0f} ms")
                for address, milliseconds in times.items() if arguments.verbose else ():
                    print(f"  {milliseconds:6.0f}  {address}")


def main() -> None:
    arguments = read_arguments()
    exit_on_sigterm()
    batches = runpy.run_path(arguments.workload)["batches"] if arguments.workload else workload.batches
    given = arguments.database_url
    with (
        tempfile.TemporaryDirectory(prefix="receipts-") as name,
        nullcontext(given) if given else temporary_database() as url,
    ):
        folder, database = Path(name), Database(url)
        if database.ask("SELECT count(*) FROM pg_tables WHERE tablename = 'ingest_chunk'"):
            raise SystemExit("The benchmark needs an empty database: it fills the one that it is given.")
        if len(database.nodes) > 1:
            subprocess.run([servers.RECEIPTS, "distribute"], env=os.environ | {"DATABASE_URL": url}, check=True)
        postgres = database.ask("SELECT current_setting('server_version_num')::int / 10000")
        print(
            f"{psutil.cpu_count()} cores ({platform.machine()}), {psutil.virtual_memory().total / 2**30:.0f} GiB, "
            f"Python {platform.python_version()}, Postgres {postgres} on {len(database.nodes)} node(s)"
        )
        rival = None if "mlflow" in arguments.skip else measure_mlflow(folder, database, batches, arguments)
        if "ingest" not in arguments.skip:
            measure_ingest(folder, database, batches, arguments.batches, rival)
        if "restart" not in arguments.skip:
            measure_restart(folder)
        if "pages" not in arguments.skip:
            measure_pages(folder, database, arguments)


main()
