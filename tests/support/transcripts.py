"""Chat transcripts, and the runs that files give."""

import json

from ingest.files.pool import read_runs


def said(role, content, **more):
    return {"role": role, "content": content} | more


def asks(*calls):
    """Each call is an id, a tool and its arguments."""
    requests = [{"id": id_, "function": {"name": tool, "arguments": json.dumps(given)}} for id_, tool, given in calls]
    return said("assistant", None, tool_calls=requests)


def mail_run(run_id, response='{"ok": true}'):
    messages = [
        said("user", "Email Zoë that the build is green."),
        asks(("c1", "send_email", {"subject": "Build"})),
        said("tool", response, tool_call_id="c1"),
        said("assistant", "I sent the email."),
    ]
    return {"id": run_id, "model": "small", "messages": messages}


def lines(*documents):
    return "".join(json.dumps(document, ensure_ascii=False) + "\n" for document in documents)


def saved(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def runs_and_problems(*paths):
    problems = []
    return list(read_runs(paths, problems.append)), problems


def runs_in(*paths):
    runs, problems = runs_and_problems(*paths)
    assert problems == []
    return runs
