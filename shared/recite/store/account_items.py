"""The list of accounts with their settings, and the times at which each one's retention is next applied."""

from pynamodb.attributes import UnicodeAttribute

from recite.domain.clock import DAY
from recite.store.item import Integer, Item, Json, OptionalInteger
from recite.store.keys import ordered, shared_partition
from recite.store.table import Action, Delete, Key, Table

ACCOUNTS = shared_partition("accounts")
VISITS = shared_partition("retention")
"""Empty rows in the order in which they are due, so that a sweep with nothing to do reads nothing."""


class AccountItem(Item):
    retention_days = OptionalInteger()
    visit_at = OptionalInteger()
    """Set while the account has a retention."""
    walk = Json(default=dict)
    """How far the present visit has got."""
    paused_until = Integer(default=0)
    """Nothing expires while an import is under way, since it has yet to show a session's latest write."""

    @property
    def name(self) -> str:
        return self.sk

    def cutoff(self, now: int) -> int | None:
        """What was last written up to this time has expired. None while nothing can."""
        return now - self.retention_days * DAY if self.retention_days and now >= self.paused_until else None

    def save_all(self, visit_at: int) -> list[Action]:
        """The actions that store it, and move its one visit."""
        before, self.visit_at = self._visit(), max(visit_at, self.paused_until) if self.retention_days else None
        after = self._visit()
        return [self.put_if_unchanged(), *map(Delete, before - after), *(Item.at(key).put() for key in after - before)]

    def delete_all(self) -> list[Delete]:
        return [self.delete_if_unchanged(), *map(Delete, self._visit())]

    def _visit(self) -> set[Key]:
        return set() if self.visit_at is None else {Key(VISITS, f"{ordered(self.visit_at)}#{self.name}")}


def read_account(table: Table, account: str) -> AccountItem:
    """Its row, which for an account that is not listed is a new one."""
    key = Key(ACCOUNTS, account)
    return AccountItem.find(table, key) or AccountItem.at(key)


def enrol(table: Table, account: str) -> list[Action]:
    """The actions that list an account, unless it is listed."""
    item = read_account(table, account)
    return [] if item.guard else [item.put_if_unchanged()]


class EnrolmentItem(Item):
    """Earlier releases kept no list of accounts, so theirs are found by their keys."""

    last_key = UnicodeAttribute(default="")
    """The id up to which every key's account is listed."""


ENROLMENT = Key(shared_partition("enrolment"), "keys")
