"""The cost of taking spans in, and the wait for a verdict."""

import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import httpx

from benchmarks import workload
from benchmarks.meters import Database, cpu_seconds, p95_ms
from benchmarks.servers import Server

SPANS_A_BATCH = workload.SPANS_A_RUN * workload.RUNS_A_BATCH
SENDERS = 4
SECONDS_TO_JUDGE = 900


class Cost(NamedTuple):
    spans_a_cpu_second: float
    bytes_a_span: float
    database_share: float  # of the CPU time


def post(client: httpx.Client, body: bytes) -> None:
    client.post("/v1/traces", content=body, headers={"Content-Type": "application/x-protobuf"}).raise_for_status()


def send(client: httpx.Client, bodies: Sequence[bytes]) -> None:
    with ThreadPoolExecutor(SENDERS) as senders:
        list(senders.map(lambda body: post(client, body), bodies))


def wait_until_judged(client: httpx.Client) -> int:
    """Returns the number of spans judged."""
    give_up_at = time.monotonic() + SECONDS_TO_JUDGE
    while (status := client.get("/api/v1/status").raise_for_status().json())["pending"]:
        if time.monotonic() > give_up_at:
            raise SystemExit(f"The worker did not finish: {status}")
        time.sleep(0.5)
    return int(status["spans"])


def cost_of(server: Server, database: Database, bodies: Sequence[bytes], *, judged: bool) -> Cost:
    """The first body warms the server up, and is not counted."""
    post(server.client, bodies[0])
    spans_before = wait_until_judged(server.client) if judged else 0
    database.checkpoint()
    size, in_server, in_database = database.size(), cpu_seconds([server.process]), cpu_seconds(database.processes)
    send(server.client, bodies[1:])
    spans = SPANS_A_BATCH * (len(bodies) - 1)
    if judged and (found := wait_until_judged(server.client) - spans_before) != spans:
        raise SystemExit(f"{spans} spans were sent, but {found} were judged.")
    database.checkpoint()
    in_server, in_database = cpu_seconds([server.process]) - in_server, cpu_seconds(database.processes) - in_database
    return Cost(
        spans / (in_server + in_database), (database.size() - size) / spans, in_database / (in_server + in_database)
    )


def verdict_wait_ms(client: httpx.Client, seconds: int, spans_a_second: int = 100) -> float:
    """Each run is sent at its own time, whether or not the one before has been judged. One reader polls for all."""
    chance, gap = random.Random("wait"), workload.SPANS_A_RUN / spans_a_second
    runs = [workload.Run(chance, time.time_ns()) for _ in range(round(seconds / gap))]
    bodies = [workload.body_of([run]) for run in runs]
    cursor = _judged_since(client, "", q="nowhere2befound")["next"]
    due_at = [time.monotonic() + 0.5 + place * gap for place in range(len(runs))]
    unread = {run.trace_id.hex(): moment for run, moment in zip(runs, due_at, strict=True)}

    def post_at(moment: float, body: bytes) -> None:
        time.sleep(max(0, moment - time.monotonic()))
        post(client, body)

    waits: list[float] = []
    with ThreadPoolExecutor(SENDERS) as senders:
        sending = senders.map(post_at, due_at, bodies)
        while unread and time.monotonic() < due_at[-1] + 60:
            page = _judged_since(client, cursor)
            waits += [time.monotonic() - unread.pop(receipt["run_id"]) for receipt in page["runs"]]
            cursor = page["next"]
            time.sleep(0.02)
        list(sending)
    if unread:
        raise SystemExit("A run was not judged within a minute.")
    return p95_ms(waits)


def _judged_since(client: httpx.Client, cursor: str, **chosen: str) -> Any:
    return client.get("/api/v1/runs", params={"order": "judged", "cursor": cursor, **chosen}).raise_for_status().json()


def list_ms_while_saturated(client: httpx.Client, bodies: Sequence[bytes]) -> float:
    waits: list[float] = []
    with ThreadPoolExecutor(1) as load:
        sending = load.submit(send, client, bodies)
        while not sending.done() or len(waits) < 2:
            waits.append(client.get("/runs/").raise_for_status().elapsed.total_seconds())
        sending.result()
    wait_until_judged(client)
    return p95_ms(waits)
