"""Stores a little of everything, and saves the backup and the API's answers as the fixture of this version."""

import json
import os
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

from dashboard.server.database import connect_django
from receipts.client.run_ids import to_path
from tests.support.exports import FIXTURES, bodies
from tests.support.server import running_server

RELEASES = FIXTURES / "releases"
EXPORTS = ["pydantic-ai/honest", "pydantic-ai/misread", "vercel-ai7/no_tool"]
RULES = "tools:\n  send_email: {effect: true}\n"
ROUND = {"statements": [{"text": "The notes exist.", "score": 0.5, "probe": {"probe": "file", "path": "notes.md"}}]}


def listed_runs(server):
    return [receipt["run_id"] for receipt in server.get("/api/v1/runs?limit=500").json()["runs"]]


def _store_an_expired_run(server):
    from ingest.models import Chunk, Trace
    from ingest.privacy.retention import apply_retention
    from receipts.models import JudgedRun, Project
    from tests.support.stored import agent_run, send

    send(Project.objects.for_spans("default"), agent_run("expired"))
    server.wait_until_judged()  # its worker may have taken the run first
    for model in (Chunk, Trace, JudgedRun):
        model.objects.update(received_at=datetime.now(UTC) - timedelta(days=40_000))
    Project.objects.update(keep_content_days=36_500, time_zone="America/Sao_Paulo", rules=RULES)
    apply_retention()
    assert JudgedRun.objects.get().frozen


def _store_what_people_add():
    from django.contrib.auth.models import User

    from receipts.models import Key, Membership, Note, Pin, Project, Review
    from tests.support.stored import agent_run, send

    project = Project.objects.get()
    send(project, agent_run("job/7", attributes={"session.id": "talk", "receipts.expected.decision": "call_tool"}))
    about = {"project": project, "run_id": "job/7", "author": "reviewer"}
    Review.objects.create(**about, agrees=True, verdict="backed")
    Note.objects.create(**about, text="The mail log agrees.")
    Pin.objects.create(**about)
    Membership.objects.create(project=project, user=User.objects.create_user("reviewer"), is_admin=True)
    Key.objects.issue(project, "observer", ["observe"])


def main():
    folder = RELEASES / version("receipts-dashboard")
    folder.mkdir(parents=True, exist_ok=True)
    with running_server() as server:
        os.environ.update(server.env)
        with connect_django():
            _store_an_expired_run(server)
            _store_what_people_add()
        files = [*(path for name in EXPORTS for path in bodies(name)), *sorted(FIXTURES.glob("openclaw/misread/*"))]
        server.run("import", *files).check_returncode()
        server.run("battery", "run", "desktop", "--case", "count-items", "--command", "echo 3").check_returncode()
        observation = {"after": {"sent": True}, "expected": {"sent": True}, "source": "mail log"}
        server.client.post("/api/v1/runs/job~2f7/observations", json=observation).raise_for_status()
        server.client.post("/api/v1/consensus/rounds", json=ROUND).raise_for_status()
        server.wait_until_judged()
        paths = ["status", "batteries", "consensus/rounds", *(f"runs/{to_path(one)}" for one in listed_runs(server))]
        answers = {path: server.get(f"/api/v1/{path}").raise_for_status().json() for path in paths}
        server.run("backup", folder / "backup.dump").check_returncode()
    (folder / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    main()
