"""An export that is imported into a new account, where it must pass the audits of the original."""

from recite.api.transfer.records import MAX_RECORDS_A_CALL
from tests.simulation.model import Step


def copy_into_new_account(exporter, users, **selection):
    """`users` are those whose memory the export holds."""
    world, records, page = exporter.world, [], {"next_cursor": ""}
    warned = False
    while "next_cursor" in page:
        status, page = exporter.insist("GET", "/v1/export", cursor=page["next_cursor"], **selection)
        if status == 404:
            return [Step(user.scope, lambda state: not any(state.get("versions", state))) for user in users]
        assert status == 200, page
        records = records[: len(records) - page["discard"]] + page["records"]
        warned |= bool(page["notices"])
        world.faults.counts["export sections restarted"] += bool(page["discard"])

    account, header = world.open_copy(exporter.account), page["header"]
    while records:
        batch = records[: world.random.choice([10, MAX_RECORDS_A_CALL])]
        body = {"version": header["version"], "agent": header["agent"], "records": batch}
        status, reply = world.insist(account, exporter.agent, "POST", "/v1/import", body)
        assert status == 200, reply
        records = records[reply["done"] :]
    world.settle(account)
    return [step for user in users for step in user.moved_to(account).audit_copy(warned=warned)]
