from itertools import count

import pytest

from recite.domain.errors import Unavailable
from tests.services.calls import APR, JAN, Peer, queue, refused


class Killed(BaseException):
    """Passes every `except Exception`, so nothing tidies up, as when Lambda ends an instance."""


class Dying:
    """A table whose process dies at its nth transaction, just before or just after the commit."""

    def __init__(self, table, nth, committed, error=Killed):
        self._table, self._left, self._committed, self._error = table, nth, committed, error

    def __getattr__(self, name):
        return getattr(self._table, name)

    def transact(self, actions):
        self._left -= 1
        if self._left > 0 or (self._left == 0 and self._committed):
            self._table.transact(actions)
        if self._left <= 0:
            raise self._error


def kill_at_each_transaction(deployment, committed, extra):
    for nth in count(1):
        sam = Peer(deployment.client("alice-key"))
        acme = sam.learn("I work at Acme.", at=JAN)
        with deployment.held():
            receipt = sam.send("I now work at Globex.", *extra, at=APR)
            wakeups = list(deployment.wakeups)
            try:
                deployment.drain(deployment.instance(Dying(deployment.table, nth, committed)))
            except Killed:
                done = sam.event(receipt)["status"] == "succeeded"
                assert len(sam.claims()) == (1 + len(extra) if done else 1)
                assert sam.claim(acme["id"])["state"] == ("superseded" if done else "current")
            else:
                assert nth > 1, "the worker was never killed"
                return
            deployment.wakeups[:] = wakeups
        deployment.drain(deployment.instance())
        assert len(sam.wait(receipt)["claim_ids"]) >= 1 + len(extra)
        assert [len(claim["citations"]) for claim in sam.claims()] == [1] * (1 + len(extra))
        assert sam.changes(acme) == ["ADD", "UPDATE"]
        assert queue(sam.client) == {"succeeded": 2 * nth}


@pytest.mark.parametrize("committed", [False, True])
def test_a_killed_worker_loses_and_doubles_nothing(deployment, committed):
    kill_at_each_transaction(deployment, committed, ["My dog is called Pip."])


@pytest.mark.parametrize("committed", [False, True])
def test_a_job_too_large_for_one_transaction_is_never_half_visible(lite, committed):
    kill_at_each_transaction(lite, committed, [f"Room {number} has a piano." for number in range(22)])


def test_a_write_during_an_outage_is_a_503_unless_it_was_committed_and_safe_to_send_again(deployment, sam):
    def post(committed):
        table = Dying(deployment.table, 1, committed, Unavailable("The table is unavailable."))
        flaky = Peer(deployment.instance(table).client("alice-key"), sam.id)
        return flaky.post("I am vegetarian.", idempotency_key="same-key")

    reply = post(committed=False)
    refused(reply, 503, "unavailable")
    assert int(reply.headers["Retry-After"]) > 0
    with deployment.held():
        assert post(committed=True).status_code == 202
    sam.say("I am vegetarian.", idempotency_key="same-key")
    assert len(sam.messages()) == 1
