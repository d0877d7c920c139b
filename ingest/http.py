"""OTLP over HTTP."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from ingest.bodies import read_body
from ingest.intake import Refusal, counting_refusals, receive, sender_of
from ingest.otlp.split import Split

JSON, PROTOBUF = "application/json", "application/x-protobuf"
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": "POST"}, 503: {"Retry-After": "1"}}


@csrf_exempt
def export(request: HttpRequest, signal: Any) -> HttpResponse:
    try:
        accepted = _accept(request, signal)
    except Refusal as refusal:
        return _reply(request, Status(message=refusal.message), refusal.status)
    if not accepted.reason:
        return _reply(request, ExportTraceServiceResponse())
    if signal == "logs":
        partial = {"rejected_log_records": accepted.rejected, "error_message": accepted.reason}
        return _reply(request, ExportLogsServiceResponse(partial_success=partial))  # type: ignore[arg-type]
    partial = {"rejected_spans": accepted.rejected, "error_message": accepted.reason}
    return _reply(request, ExportTraceServiceResponse(partial_success=partial))  # type: ignore[arg-type]


def _accept(request: HttpRequest, signal: Any) -> Split:
    slug = request.GET.get("project") or request.headers.get("X-Receipts-Project")
    sender = sender_of(request.headers.get("Authorization", ""), slug)
    if request.method != "POST":
        raise Refusal(405, "Export requests are sent with POST.")
    with counting_refusals(sender):
        if request.content_type not in (JSON, PROTOBUF):
            raise Refusal(415, f"The Content-Type must be {PROTOBUF} or {JSON}.", "wrong_type")
        body = read_body(request)
    if signal == "metrics" or not body:
        return Split([])
    return receive(sender, body, signal, "http", is_json=request.content_type == JSON)


def _reply(request: HttpRequest, message: Message, status: int = 200) -> HttpResponse:
    if request.content_type == JSON:
        body, content_type = MessageToJson(message, indent=None).encode(), JSON
    else:
        body, content_type = message.SerializeToString(), PROTOBUF
    return HttpResponse(body, content_type=content_type, status=status, headers=_HEADERS.get(status))


# With or without a closing slash: an exporter would take a redirect for a delivery.
urlpatterns = [re_path(r"^(?:api/public/otel/)?v1/(?P<signal>traces|logs|metrics)/?$", export, name="otlp")]
