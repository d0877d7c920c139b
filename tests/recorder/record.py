"""Records what a real framework exports while it runs against a scripted model on loopback.

    python tests/recorder/record.py FOLDER SCENARIO,... PYTHON tests/recorder/agents/NAME.py [VARIANT...]

PYTHON belongs to a virtual environment that holds the framework. Each scenario's bodies go to FOLDER/SCENARIO/.
record_all.sh holds the command for each fixture.
"""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import model_apis
from scenarios import SCENARIOS

# Nothing may leave the machine.
QUIET = {
    "ANONYMIZED_TELEMETRY": "false",
    "DO_NOT_TRACK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "TRACELOOP_TELEMETRY": "false",
}
# In Python's and Node's stack traces.
FOLDERS = re.compile(rb'(?:(?<=File ")|(?<=File \\")|(?<=file://))/[\w./@-]*/')


def packed(body):
    """Gzipped, and without this machine's folders. Their length is kept, since protobuf states it."""
    return gzip.compress(FOLDERS.sub(lambda found: b"." * (len(found[0]) - 1) + b"/", body), mtime=0)


class Recorder(ThreadingHTTPServer):
    """The model, the OTLP endpoint, and the source of each next scenario."""

    def __init__(self, folder, names):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.names = folder, iter(names)
        self.lock = threading.Lock()

    def begin_next(self):
        self.name = next(self.names, None)
        if self.name is None:
            return None
        self.scenario = SCENARIOS[self.name]
        self.replies = iter(self.scenario["replies"])
        shutil.rmtree(self.folder / self.name, ignore_errors=True)
        (self.folder / self.name).mkdir(parents=True)
        return {"name": self.name, "prompts": self.scenario["prompts"]}

    def keep(self, signal, suffix, body):
        with self.lock:
            folder = self.folder / self.name
            (folder / f"{len(list(folder.iterdir())) + 1:02}.{signal}.{suffix}.gz").write_bytes(packed(body))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, route = self.body(), self.path.partition("?")[0].rpartition("/")[2]
        if route == "next":
            self.reply("application/json", json.dumps(self.server.begin_next()))
        elif route in ("traces", "logs"):
            is_json = "json" in self.headers["Content-Type"]
            self.server.keep(route, "json" if is_json else "pb", body)
            self.reply(self.headers["Content-Type"], "{}" if is_json else "")
        elif route in model_apis.ROUTES:
            request = json.loads(body)
            if request["model"] == self.server.scenario.get("down"):
                self.send_error(503)
                return
            model = self.server.scenario.get("answered_by", request["model"])
            self.reply(*model_apis.answer(route, request, model, next(self.server.replies)))
        else:
            self.send_error(404)

    def body(self):
        if self.headers["Transfer-Encoding"] == "chunked":
            body = b""
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
        else:
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        return gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body

    def reply(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


def main(folder, names, *command):
    with Recorder(Path(folder), names.split(",")) as recorder:
        threading.Thread(target=recorder.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{recorder.server_port}"
        settings = {
            "RECORDER": address,
            "OTEL_EXPORTER_OTLP_ENDPOINT": address,
            "OTEL_SERVICE_NAME": "desktop-agent",
            "OPENAI_BASE_URL": f"{address}/v1",
            "OPENAI_API_KEY": "scripted",
            "ANTHROPIC_BASE_URL": address,
            "ANTHROPIC_API_KEY": "scripted",
        }
        inherited = {
            key: value for key, value in os.environ.items() if not re.match("ANTHROPIC|OPENAI(?!_AGENTS)", key)
        }
        return subprocess.run(command, env=inherited | QUIET | settings, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
