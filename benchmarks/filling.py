"""Fills the derived tables directly, with copies of the demo's judged runs spread over twelve weeks."""

import random
from collections import Counter
from datetime import UTC, date, datetime, timedelta

from django.db import transaction

from benchmarks.workload import VOCABULARY
from ingest import sql
from ingest.judging.locks import lock_total
from ingest.judging.totals import add_to_totals
from receipts.models import JudgedRun, Project, StoredReceipt
from receipts.models.terms import day_term, value_term

WEEKS = 12
RUNS_A_STEP = 50_000
_SECONDS = WEEKS * 7 * 24 * 3600


class Filler:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.originals = list(JudgedRun.objects.filter(project=project).values())
        self.receipts = dict(StoredReceipt.objects.filter(project=project).values_list("run_id", "body"))
        self.count = len(self.originals)
        self.chance, self.now = random.Random("filling"), datetime.now(UTC)

    def fill_to(self, runs: int) -> None:
        """Runs arrive in the order of time, as they would, and each has twenty more words than its original."""
        seconds_ago = sorted((self.chance.uniform(0, _SECONDS) for _ in range(runs - self.count)), reverse=True)
        for start in range(0, len(seconds_ago), RUNS_A_STEP):
            self._add([self.now - timedelta(seconds=ago) for ago in seconds_ago[start : start + RUNS_A_STEP]])
        sql.execute("VACUUM ANALYZE")

    @transaction.atomic
    def _add(self, times: list[datetime]) -> None:
        before = lock_total(self.project.pk, 0, len(times), judged=len(times))
        rows, receipts, copies = [], [], Counter[tuple[int, date]]()
        for sequence, started_at in enumerate(times, before + 1):
            place, run_id = self.chance.randrange(len(self.originals)), self.chance.randbytes(16).hex()
            original, conversation_id = self.originals[place], f"talk-{sequence // 4}"
            terms = [
                original["terms"].replace(day_term(original["started_at"]), day_term(started_at)),
                value_term("conversation", conversation_id),
                *self.chance.sample(VOCABULARY, 20),
            ]
            changed = {"run_id": run_id, "started_at": started_at, "day": started_at.date(), "terms": " ".join(terms)}
            changed |= {"sequence": sequence, "first_sequence": sequence, "conversation_id": conversation_id}
            rows.append(tuple((original | changed).values()))
            receipts.append((self.project.pk, run_id, self.receipts[original["run_id"]]))
            copies[place, started_at.date()] += 1
        sql.copy("receipts_judgedrun", self.originals[0], rows)
        sql.copy("receipts_storedreceipt", ["project_id", "run_id", "body"], receipts)
        add_to_totals(
            self.project.pk, [({**self.originals[place], "day": day}, n) for (place, day), n in copies.items()]
        )
        self.count += len(times)
