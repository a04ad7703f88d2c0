"""Lists accounts, and changes their settings."""

from itertools import islice

from pydantic import TypeAdapter

from recite.api.fields import Label
from recite.api.paging import from_cursor, to_cursor
from recite.api.v1.accounts import Account, AccountPage, AccountSettings
from recite.domain.access import DEFAULT_ACCOUNT, Admin
from recite.services.runtime import Runtime
from recite.store.account_items import ACCOUNTS, ENROLMENT, AccountItem, EnrolmentItem, enrol, read_account
from recite.store.batches import apply_in_batches
from recite.store.contention import retry_on_conflict
from recite.store.directory import next_namespace
from recite.store.key_items import KeyItem, listing
from recite.store.table import FIRST, LAST, Table, read_range

IMPORT_PAUSE_MS = 600_000
_CURSOR: TypeAdapter[str] = TypeAdapter(Label)


def list_accounts(runtime: Runtime, _: Admin, limit: int, cursor: str | None) -> AccountPage:
    start = from_cursor(cursor, _CURSOR) if cursor else FIRST
    if not cursor:
        _enrol_default(runtime)
        while _enrol_by_keys(runtime.table):
            pass
    rows = read_range(runtime.table, ACCOUNTS, start, LAST, page_size=limit + 1)
    accounts = [_present(AccountItem.of(row)) for row in islice(rows, limit + 1)]
    next_cursor = to_cursor(accounts[limit].account) if len(accounts) > limit else None
    return AccountPage(items=accounts[:limit], next_cursor=next_cursor)


@retry_on_conflict
def change_account(runtime: Runtime, _: Admin, name: str, settings: AccountSettings) -> Account:
    """The next sweep applies the retention afresh."""
    account = read_account(runtime.table, name)
    account.retention_days, account.walk = settings.retention_days, {}
    runtime.table.transact(account.save_all(runtime.clock()))
    return _present(account)


@retry_on_conflict
def pause_retention(runtime: Runtime, name: str) -> None:
    """For each call of an import. Afterwards the retention is applied afresh, to what was imported too."""
    account = read_account(runtime.table, name)
    if account.retention_days:
        account.paused_until, account.walk = runtime.clock() + IMPORT_PAUSE_MS, {}
        runtime.table.transact(account.save_all(account.paused_until))


@retry_on_conflict
def unlist_account(runtime: Runtime, name: str) -> None:
    runtime.table.transact(read_account(runtime.table, name).delete_all())


@retry_on_conflict
def _enrol_default(runtime: Runtime) -> None:
    """It needs no issued key."""
    settings = runtime.settings
    in_use = settings.api_keys or settings.keys_secret or next_namespace(runtime.table, DEFAULT_ACCOUNT)
    if in_use and (actions := enrol(runtime.table, DEFAULT_ACCOUNT)):
        runtime.table.transact(actions)


@retry_on_conflict
def _enrol_by_keys(table: Table) -> bool:
    """List the accounts of a page of the keys that no earlier call has read. Returns whether there are more."""
    done = EnrolmentItem.find(table, ENROLMENT) or EnrolmentItem.at(ENROLMENT)
    page = table.query(listing(), done.last_key + FIRST, LAST)
    keys = list(map(KeyItem.of, page.rows))
    for key in {key.account: key for key in keys}.values():
        # The check keeps an account that is erased meanwhile from being listed again.
        apply_in_batches(table, enrol(table, key.account), [key.check_unchanged()])
    if keys:
        done.last_key = keys[-1].id
        table.transact([done.put_if_unchanged()])
    return page.more


def _present(account: AccountItem) -> Account:
    return Account(account=account.name, retention_days=account.retention_days)
