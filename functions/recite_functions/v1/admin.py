"""Keys and accounts, for whoever holds the admin secret."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from recite.api.fields import Label
from recite.api.v1.accounts import Account, AccountPage, AccountSettings
from recite.api.v1.keys import IssuedKey, KeyPage, NewKey, RevokedKey
from recite.api.v1.messages import Erasure, Event
from recite.services.accounts import accounts, keys
from recite.services.erasure import requests
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Here, Operator
from recite.web.errors import V1Error

app = create_app("admin", V1Error)


@app.post("/admin/keys", status_code=201)
def issue_key(runtime: Here, admin: Operator, body: NewKey) -> IssuedKey:
    """Issue a key. Its secret is shown this once."""
    return keys.issue(runtime, admin, body)


@app.get("/admin/keys")
def list_keys(
    runtime: Here,
    admin: Operator,
    account: Label | None = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 100,
    cursor: str | None = None,
) -> KeyPage:
    """List the keys of every account, or of one, oldest first."""
    return keys.list_keys(runtime, admin, account, limit, cursor)


@app.post("/admin/keys/{key_id}/rotate")
def rotate_key(runtime: Here, admin: Operator, key_id: str) -> IssuedKey:
    """Give a key a new secret. The old one stops working at once."""
    return keys.rotate(runtime, admin, key_id)


@app.delete("/admin/keys/{key_id}")
def revoke_key(runtime: Here, admin: Operator, key_id: str) -> RevokedKey:
    """Revoke a key. Its account's memory stays."""
    return keys.revoke(runtime, admin, key_id)


@app.get("/admin/accounts")
def list_accounts(
    runtime: Here, admin: Operator, limit: Annotated[int, Query(ge=1, le=200)] = 100, cursor: str | None = None
) -> AccountPage:
    """List the accounts by name, each with its retention."""
    return accounts.list_accounts(runtime, admin, limit, cursor)


@app.put("/admin/accounts/{account}")
def change_account(runtime: Here, admin: Operator, account: Label, body: AccountSettings) -> Account:
    """Set or remove an account's retention. It also applies to what is already stored."""
    return accounts.change_account(runtime, admin, account, body)


@app.delete("/admin/accounts/{account}", status_code=202)
def erase_account(runtime: Here, admin: Operator, account: Label) -> Erasure:
    """Revoke an account's keys and erase all its memory."""
    return requests.erase_account(runtime, admin, account)


@app.get("/admin/accounts/{account}/events/{id}")
def get_account_erasure(runtime: Here, admin: Operator, account: Label, id: UUID) -> Event:
    """Read the event of an account's erasure."""
    return requests.account_erasure(runtime, admin, account, str(id))


handler = lambda_handler(app)
