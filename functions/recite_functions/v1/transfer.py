"""Export and import."""

from recite.api.fields import Label
from recite.api.transfer.records import ExportPage, ImportBatch, Imported
from recite.services.transfer.exporting import export_page
from recite.services.transfer.importing import import_batch
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Here, Keyed
from recite.web.errors import V1Error

app = create_app("transfer", V1Error)


@app.get("/v1/export", response_model_exclude_none=True)
def export_records(runtime: Here, caller: Keyed, cursor: str | None = None, peer_id: Label | None = None) -> ExportPage:
    """One page of all that the key can read, or of one peer. The last has no `next_cursor`."""
    return export_page(runtime, caller, cursor, peer_id)


@app.post("/v1/import")
def import_records(runtime: Here, caller: Keyed, body: ImportBatch) -> Imported:
    """Add records in order, as many as time allows. Sending one again changes nothing."""
    return import_batch(runtime, caller, body)


handler = lambda_handler(app)
