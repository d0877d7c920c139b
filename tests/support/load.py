"""Senders that keep a server busy, and retry as an OTLP exporter does."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import httpx
import msgspec

from tests.support.otlp_bodies import span, traces_body
from tests.support.server import PATIENCE, eventually

SPANS_A_RUN = 3
RUNS_A_BATCH = 10
MOST_BATCHES = 600


def run_spans(number):
    """A tool call, the answer and the root. Even runs count right; odd ones do not."""
    listing = {"gen_ai.tool.name": "list_windows", "gen_ai.tool.call.result": '{"windows": ["a", "b", "c", "d"]}'}
    messages = {
        f"gen_ai.{side}.messages": msgspec.json.encode([{"role": role, "parts": [{"type": "text", "content": text}]}])
        for side, role, text in [
            ("input", "user", "How many windows are open?"),
            ("output", "assistant", f"There are {7 if number % 2 else 4} windows open."),
        ]
    }
    steps = [
        ("execute_tool", listing, 1, 2),
        ("chat", {key: value.decode() for key, value in messages.items()}, 3, 4),
        ("invoke_agent", {"gen_ai.agent.name": "counter"}, 0, 5),
    ]
    origin = (1_780_000_000 + 10 * number) * 10**9
    return [
        span(
            number + 1,
            place,
            {"gen_ai.operation.name": operation, **attributes},
            parent_span_id=b"" if place == SPANS_A_RUN else SPANS_A_RUN.to_bytes(8),
            start_time_unix_nano=origin + start * 10**9,
            end_time_unix_nano=origin + end * 10**9,
        )
        for place, (operation, attributes, start, end) in enumerate(steps, 1)
    ]


def bodies_of_batch(number):
    """Ten runs in three requests, each run spread over all three."""
    runs = [run_spans(number * RUNS_A_BATCH + place) for place in range(RUNS_A_BATCH)]
    return [traces_body(*spans) for spans in zip(*runs, strict=True)]


def deliver(client, body):
    """Sends until the server acknowledges, and never again after that. Returns the number of failed attempts."""
    give_up_at, failures = time.monotonic() + PATIENCE, 0
    while time.monotonic() < give_up_at:
        with suppress(httpx.TransportError):
            answer = client.post("/v1/traces", content=body, headers={"Content-Type": "application/x-protobuf"})
            if answer.status_code == 200:
                return failures
            assert answer.status_code == 503, f"an exporter would drop its spans on a {answer.status_code}"
        failures += 1
        time.sleep(0.05)
    raise AssertionError("the server did not come back")


class Load:
    """Two senders, from entering the block until leaving it."""

    def __init__(self, url):
        self.batches = []
        self.failed_attempts = []
        self._url = url
        self._stop = Event()
        self._pool = ThreadPoolExecutor(2)

    def __enter__(self):
        self._senders = [self._pool.submit(self._send, range(first, MOST_BATCHES, 2)) for first in (0, 1)]
        self.let_flow()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._pool.shutdown()
        for sender in self._senders:
            sender.result()

    def let_flow(self, batches=6):
        wanted = len(self.batches) + batches
        eventually(lambda: len(self.batches) >= wanted or any(one.done() for one in self._senders), "more spans")

    def _send(self, numbers):
        with httpx.Client(base_url=self._url, timeout=PATIENCE, trust_env=False) as client:
            for number in numbers:
                if self._stop.is_set():
                    return
                self.failed_attempts += [deliver(client, body) for body in bodies_of_batch(number)]
                self.batches.append(number)
