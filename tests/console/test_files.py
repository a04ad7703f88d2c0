import re
import shutil
from pathlib import Path
from urllib.parse import urljoin

import pytest

from recite.store.blobs import S3Blobs, upload_key
from recite_functions.console.assets import STATIC, assemble

REFERENCE = re.compile(r'(?:href|src)="([^"]+\.\w+)"')
TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
pytestmark = [pytest.mark.usefixtures("table"), pytest.mark.parametrize("table", ["sqlite"], indirect=True)]


def test_the_page_names_three_files_that_hold_every_source_and_need_no_key(anonymous):
    page = anonymous.get("/console")
    assert page.headers["content-type"].startswith("text/html")
    served = {}
    for path in REFERENCE.findall(page.text):
        reply, kind = anonymous.get(urljoin("/console", path)), path.rpartition(".")[2]
        assert (reply.status_code, kind in served) == (200, False), path
        assert reply.headers["content-type"].startswith(TYPES[kind])
        assert reply.headers["x-content-type-options"] == "nosniff"
        assert reply.headers["cache-control"] == "public, max-age=31536000, immutable"
        served[kind] = reply.text
    for source in set(STATIC.rglob("*.*")) - {STATIC / "index.html"}:
        kind = source.suffix[1:]
        sign = f'["{source.relative_to(STATIC).as_posix()}"] =' if kind == "js" else source.read_text()
        assert sign in served[kind], source


@pytest.mark.parametrize("source", ["lib/dom.js", "css/v1.css", "logo.svg"])
def test_a_change_to_a_source_renames_its_file_alone_and_changes_the_page(tmp_path, source):
    copy = shutil.copytree(STATIC, tmp_path / "static")
    (copy / source).write_text((copy / source).read_text() + "\n")
    before, after = assemble(), assemble(copy)
    (renamed,) = after.files.keys() - before.files.keys()
    assert renamed.endswith(Path(source).suffix) and renamed in after.page.text
    assert after.page.digest != before.page.digest


def test_the_policy_allows_only_the_consoles_own_files(anonymous):
    headers = anonymous.get("/console").headers
    policy = dict(each.split(" ", 1) for each in headers["content-security-policy"].split("; "))
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert {name for name, value in policy.items() if value != "'none'"} == {
        "script-src",
        "style-src",
        "img-src",
        "connect-src",
    }
    assert set(policy.values()) == {"'self'", "'none'"}
    assert {"default-src", "base-uri", "form-action", "frame-ancestors", "trusted-types"} < set(policy)
    assert headers["referrer-policy"] == "no-referrer"


@pytest.mark.parametrize("region", ["us-east-1", "eu-north-1"])
def test_on_aws_the_page_may_also_post_to_the_host_of_its_upload_forms(anonymous, aws, monkeypatch, region):
    monkeypatch.setattr("boto3.DEFAULT_SESSION", None)
    for name, value in {"AWS_REGION": region, "AWS_DEFAULT_REGION": region, "RECITE_BUCKET": "files"}.items():
        monkeypatch.setenv(name, value)
    form = S3Blobs("files").presign_upload(upload_key("account", "id"), 10, 60)
    policy = anonymous.get("/console").headers["content-security-policy"]
    assert f"connect-src 'self' {form.url.removesuffix('/')}" in policy.split("; ")


def test_the_page_is_sent_again_only_if_the_browsers_copy_differs(anonymous):
    page = anonymous.get("/console")
    same = anonymous.get("/console", headers={"If-None-Match": page.headers["etag"]})
    assert (same.status_code, same.content) == (304, b"")
    assert page.headers["cache-control"] == same.headers["cache-control"] == "no-cache"
    assert anonymous.get("/console", headers={"If-None-Match": '"earlier"'}).text == page.text


@pytest.mark.parametrize("path", ["/console/", "/console/index.html"])
def test_other_spellings_of_the_address_lead_to_the_page_and_keep_a_prefix(anonymous, path):
    reply = anonymous.get(path)
    assert (reply.status_code, urljoin(f"/prefix{path}", reply.headers["location"])) == (307, "/prefix/console")


@pytest.mark.parametrize(
    "name", ["app.js", "app.0123456789abcdef.js", "lib", "files.py", "..%2Ffiles.py", "lib%2F..%2Fapp.js"]
)
def test_nothing_else_is_served(anonymous, name):
    reply = anonymous.get(f"/console/{name}")
    assert (reply.status_code, reply.json()) == (404, {"error": "The console has no such file. Its page is /console."})
    assert "cache-control" not in reply.headers


def test_it_can_only_be_read(anonymous):
    assert anonymous.head("/console").status_code == 200
    assert anonymous.post("/console").status_code == 405
