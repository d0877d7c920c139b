from django.urls import path

from dashboard.runs import conversation, facets, list_exports, listing, live, receipt_page, upload

urlpatterns = [
    path("", listing.home, name="home"),
    path("runs/", listing.run_list, name="runs"),
    path("runs/<text:run_id>/", receipt_page.receipt_page, name="run"),
    path("runs.csv", list_exports.as_csv, name="runs_csv"),
    path("runs.jsonl", list_exports.as_json_lines, name="runs_jsonl"),
    path("conversations/<text:conversation_id>/", conversation.conversation, name="conversation"),
    path("import/", upload.upload, name="upload"),
    path("live/facets/<slug:name>/", facets.whole_facet, name="facet"),
    path("live/new-runs/", live.new_runs, name="new_runs"),
    path("live/real-runs/", live.real_runs, name="real_runs"),
]
