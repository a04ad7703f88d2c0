"""What the caller's key may do."""

from recite.api.v1.access import Access, access_of
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Keyed
from recite.web.errors import V1Error

app = create_app("access", V1Error)


@app.get("/v1/access")
def get_access(caller: Keyed) -> Access:
    """Describe your key. It needs no scope."""
    return access_of(caller)


handler = lambda_handler(app)
