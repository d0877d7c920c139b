"""What processes and databases use."""

import statistics
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import psutil
import psycopg
from psycopg.conninfo import make_conninfo


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """With their children, those that have ended too."""
    total = 0.0
    for process in processes:
        for member in family(process):
            with suppress(psutil.NoSuchProcess):
                total += sum(member.cpu_times()[:4])
    return total


@contextmanager
def peak_memory(process: psutil.Process) -> Iterator[list[int]]:
    """Samples the proportional set size of a process and its children, which counts shared pages once."""
    samples, done = [], threading.Event()

    def sample() -> None:
        while not done.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                samples.append(sum(member.memory_full_info().pss for member in family(process)))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def p95_ms(seconds: Sequence[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=20, method="inclusive")[-1]


class Database:
    """A database on this machine, with its worker nodes if it has Citus."""

    def __init__(self, url: str) -> None:
        self.url = url
        has_citus = self.ask("SELECT count(*) FROM pg_extension WHERE extname = 'citus'")
        with psycopg.connect(url) as connection:
            workers = (
                connection.execute("SELECT * FROM citus_get_active_worker_nodes()").fetchall() if has_citus else []
            )
        self.nodes = [url, *(make_conninfo(url, host=host, port=port) for host, port in workers)]
        first_line = "SELECT split_part(pg_read_file('postmaster.pid'), chr(10), 1)::int"
        self.processes = [psutil.Process(self.ask(first_line, node)) for node in self.nodes]

    def ask(self, statement: str, node: str | None = None) -> int:
        with psycopg.connect(node or self.url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return next(iter(cursor))[0] if cursor.description else 0

    def checkpoint(self) -> None:
        """So that writing a load out is charged to that load."""
        for node in self.nodes:
            self.ask("CHECKPOINT", node)

    def size(self) -> int:
        return sum(self.ask("SELECT pg_database_size(current_database())", node) for node in self.nodes)
