"""Claims: reading them, and changing them under `head_revision`."""

from typing import Annotated

from fastapi import Query

from recite.api.fields import Label, Name
from recite.api.v1.basics import Closed, Page
from recite.api.v1.claims import (
    MAX_REASON_CHARACTERS,
    Approval,
    Claim,
    ClaimListing,
    ClaimQuery,
    Correction,
    History,
    NewWording,
    Representation,
    Withdrawal,
    Withdrawn,
)
from recite.domain.errors import Invalid
from recite.services.claims import changes
from recite.services.claims import reading as claims
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Here, Keyed
from recite.web.errors import V1Error
from recite.web.v1_params import workspace_router

app = create_app("claims", V1Error)
routes = workspace_router()


@routes.post("/claims/list")
def list_claims(runtime: Here, caller: Keyed, body: ClaimListing) -> Page[Claim]:
    """List a peer's claims, latest first."""
    return claims.list_claims(runtime, caller, body)


@routes.post("/claims/query")
def query_claims(runtime: Here, caller: Keyed, body: ClaimQuery) -> Page[Claim]:
    """Search a peer's current and disputed claims."""
    return claims.query_claims(runtime, caller, body)


@routes.post("/peers/{peer}/representation")
def representation(runtime: Here, caller: Keyed, peer: Label, body: Closed | None = None) -> Representation:
    """Get all of a peer's current claims."""
    return claims.representation(runtime, caller, peer)


@routes.get("/claims/{id}")
def get_claim(runtime: Here, caller: Keyed, id: Name) -> Claim:
    """Read a claim in any state."""
    return claims.get_claim(runtime, caller, id)


@routes.get("/claims/{id}/history")
def claim_history(runtime: Here, caller: Keyed, id: Name) -> list[History]:
    """List a claim's changes, oldest first."""
    return claims.claim_history(runtime, caller, id)


@routes.put("/claims/{id}")
def correct_claim(runtime: Here, caller: Keyed, id: Name, body: NewWording) -> Correction:
    """Give a claim new words."""
    return changes.correct_claim(runtime, caller, id, body)


@routes.delete("/claims/{id}")
def withdraw_claim(
    runtime: Here,
    caller: Keyed,
    id: Name,
    body: Withdrawal | None = None,
    head_revision: Name | None = None,
    reason: Annotated[str | None, Query(max_length=MAX_REASON_CHARACTERS)] = None,
) -> Withdrawn:
    """Withdraw a claim. The fields go in the body or, for clients that cannot send one, in the query."""
    if body is None and head_revision is None:
        raise Invalid("head_revision is required.")
    return changes.withdraw_claim(
        runtime, caller, id, body or Withdrawal(head_revision=head_revision or "", reason=reason)
    )


@routes.post("/claims/{id}/approve")
def approve_claim(runtime: Here, caller: Keyed, id: Name, body: Approval) -> Claim:
    """Approve a correction, or one side of a dispute."""
    return changes.approve_claim(runtime, caller, id, body)


app.include_router(routes)
handler = lambda_handler(app)
