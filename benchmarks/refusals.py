"""What it costs to refuse the worst bodies under the size limit: `python -m benchmarks.refusals`. Linux only."""

import base64
import json
import os
import time
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import click
import httpx

from benchmarks.report import print_table, progress
from benchmarks.server import Agent, recite_option, serve
from recite.api.fields import MAX_BODY_BYTES
from recite.api.json_text import MAX_CONTAINERS, MAX_VALUES
from recite.api.v1.sources import MAX_INLINE_BYTES

TARGET_SECONDS, TARGET_MB = 2, 200
W = "/v1/workspaces/default"
MESSAGES = f"{W}/sessions/chat/messages"
HOLE = "<hole>"
ROOM = MAX_BODY_BYTES - 1024
# A refusal within the limits on values is the dearest, since validation runs.
ALLOWED = MAX_VALUES - 500


class Case(NamedTuple):
    name: str
    path: str
    around: Any
    """The body, with `filling` in place of `HOLE`."""
    filling: str

    @property
    def body(self) -> bytes:
        return json.dumps(self.around, separators=(",", ":")).replace(f'"{HOLE}"', self.filling).encode()


def _list(item: str, count: int | None = None) -> str:
    return f"[{','.join([item] * (count or ROOM // (len(item) + 1)))}]"


def _fields(count: int) -> str:
    return "{" + ",".join(f'"{number:x}":0' for number in range(count)) + "}"


def _call(tool: str, **arguments: Any) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}


def _file(name: str, filename: str, data: bytes) -> Case:
    """A dry run, which reads the file within the request."""
    around = {"filename": filename, "contentBase64": HOLE}
    return Case(name, "/v1/ingest/file", around, json.dumps(base64.b64encode(data).decode()))


def _filled(start: str, piece: str, end: str = "") -> bytes:
    return (start + piece * ((MAX_INLINE_BYTES - 2048) // len(piece)) + end).encode()


def _word(body: str, styles: str = "") -> bytes:
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for part, content in {"document": body, "styles": styles}.items():
            archive.writestr(f"word/{part}.xml", f'<w:{part} xmlns:w="urn:word">{content}</w:{part}>')
    return output.getvalue()


def files() -> Iterator[Case]:
    yield _file("Combining marks (accepted)", "a.txt", ("a" + "\u0301\u0316" * 60_000).encode())
    yield _file("CSV: grows past the limit", "a.csv", _filled("a\n", "1\n"))
    different = "".join(f"{number:x}\n" for number in range(520_000))
    yield _file("CSV: different rows that grow", "a.csv", f"name\n{different}".encode())
    yield _file("CSV: damaged at its end", "a.csv", _filled("", "1\n", '"'))
    yield _file("JSON: grows past the limit", "a.json", _filled('{"abcdef":[', "[1],", "1]}"))
    yield _file("JSON: records that just pass the limit", "a.json", _filled('{"abcdefghi":[', '{"a":1},', "1]}"))
    yield _file("JSON: damaged at its end", "a.json", _filled("", "1\n", "{"))
    yield _file("JSON: nests too deeply at its end", "a.json", _filled("", "[1]", '{"a":' * 200 + "1" + "}" * 200))
    yield _file("HTML: empty cells", "a.html", _filled("<table>", "<tr><td>"))
    yield _file("HTML: empty list items", "a.html", _filled("<ol>", "<li>"))
    yield _file("HTML: all hidden", "a.html", _filled("<del>", "<p>"))
    yield _file("DOCX: two million empty paragraphs", "a.docx", _word("<w:p/>" * 2_000_000))
    yield _file("DOCX: as many empty paragraphs as are read", "a.docx", _word("<w:p/>" * 199_000))
    paragraph = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"
    yield _file("DOCX: too much text", "a.docx", _word(paragraph.format("Some words") * 600_000))
    yield _file("DOCX: damaged at its end", "a.docx", _word(paragraph.format("Word") * 600_000 + "<"))
    row = f"<w:tr><w:tc>{paragraph.format(1)}</w:tc></w:tr>"
    yield _file("DOCX: too many cells", "a.docx", _word(f"<w:tbl>{row * 1_100_000}</w:tbl>"))
    yield _file("DOCX: too many styles", "a.docx", _word("", "<w:style/>" * 900_000))


def cases() -> Iterator[Case]:
    note, records = {"content": "a", "links": HOLE}, {"version": 2, "records": HOLE}
    yield Case("A list of bad values", "/mem/notes", note, _list("0"))
    yield Case("As many bad links as are validated", "/mem/notes", note, _list("{}", ALLOWED))
    yield Case("Bad links in every note", "/mem/notes/batch", {"notes": [note] * 100}, _list("{}", 4000))
    yield Case("Bad states", f"{W}/claims/list", {"peer_id": "sam", "state": HOLE}, _list('"x"', ALLOWED))
    yield Case("Unknown fields", "/v1/query", HOLE, _fields(400_000))
    yield Case("Unknown fields in every message", MESSAGES, {"messages": [HOLE] * 100}, _fields(ALLOWED // 100))
    nested, metadata = '{"":' * 100 + "0" + "}" * 100, {"content": "a", "metadata": {"a": HOLE}}
    yield Case("Nested lists", "/mem/notes", note, _list("[" * 100 + "]" * 100))
    yield Case("As many objects as are parsed", "/mem/notes", metadata, _list(nested, MAX_CONTAINERS // 100 - 1))
    yield Case("Metadata of numbers", "/mem/notes", metadata, _list("1e1"))
    yield Case("Brackets in strings", "/mem/notes", note, _list('"["'))
    yield Case("Halves of emoji", "/mem/notes", {"content": HOLE}, '"' + r"\ud83c\\" * (ROOM // 8) + '"')
    evidence = {"kind": "evidence", "evidence": {"comparisons": [HOLE] * 1000}}
    yield Case(
        "Import: bad records", "/v1/import", records, _list(json.dumps(evidence).replace(f'"{HOLE}"', "{}"), 500)
    )
    yield Case("Import: unknown fields", "/v1/import", {"version": 2, "records": [evidence]}, _fields(400))
    yield Case("Import: a long kind", "/v1/import", records, json.dumps([{"kind": "x" * ROOM}]))
    yield Case("MCP: a list of bad values", "/mcp", _call("add_note", **note), _list("0"))
    yield Case("MCP: as many as are validated", "/mcp", _call("add_note", **note), _list("{}", ALLOWED))
    yield Case("MCP: bad pools", "/mcp", _call("recall", query="a", pools=HOLE), json.dumps("\x01," * 400_000))
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"clientInfo": {"icons": HOLE}}}
    yield Case("MCP: a bad handshake", "/mcp", hello, _list("{}", ALLOWED))
    write = {"peer_id": "sam", "idempotency_key": "used-before", "messages": [{"role": "user", "content": HOLE}] * 40}
    yield Case("Text that is slow to mask, under a used key", MESSAGES, write, json.dumps("<pwd " * 20_000))
    yield from files()


def _megabytes(pid: int, line: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{line}:")[2].split()[0]) / 1024


def _cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _send(agent: Agent, path: str, body: bytes) -> httpx.Response:
    return agent._client.post(path, content=body, headers=agent._headers)


def _outcome(reply: httpx.Response) -> str:
    if reply.is_success and (plan := reply.json().get("plan")):
        return f"Plan: {plan['status']}"
    return "MCP error" if reply.is_success and "error" in reply.text.lower()[:200] else str(reply.status_code)


def _measure(agent: Agent, case: Case) -> tuple[str, float, float, float]:
    pid, body = agent.server_pid, case.body
    assert len(body) <= MAX_BODY_BYTES, case.name
    _send(agent, case.path, case._replace(filling='"YQ=="').body)  # Loads the route's code.
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # Resets the peak.
    memory, cpu, start = _megabytes(pid, "VmRSS"), _cpu_seconds(pid), time.monotonic()
    reply = _send(agent, case.path, body)
    return _outcome(reply), time.monotonic() - start, _cpu_seconds(pid) - cpu, _megabytes(pid, "VmHWM") - memory


@click.command()
@recite_option
@click.option("--only", default="", help="Runs the cases whose name holds this.")
def main(recite: Path | None, only: str) -> None:
    """Send each body to a new server, so that none reuses memory that another has freed."""
    rows, missed = [], []
    for case in progress([case for case in cases() if only in case.name], "Refusals"):
        with serve(["careless"], recite=recite) as agents:
            outcome, seconds, cpu, megabytes = _measure(agents["careless"], case)
        rows.append([case.name, outcome, f"{seconds:.2f}", f"{cpu:.2f}", f"{megabytes:.0f}"])
        if cpu > TARGET_SECONDS or megabytes > TARGET_MB or outcome.startswith("5"):
            missed.append(case.name)
    print_table(["Body", "Reply", "Seconds", "CPU seconds", "Added MB"], rows)
    if missed:
        raise click.ClickException(f"Failed, or over {TARGET_SECONDS} s of CPU or {TARGET_MB} MB: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
