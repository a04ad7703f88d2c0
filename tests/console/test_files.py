import re
from urllib.parse import urljoin

import pytest

from recite.store.blobs import S3Blobs, upload_key
from recite_functions.console.files import STATIC

REFERENCE = re.compile(r'(?:href="|src="|from "|new URL\(")([^"]+\.\w+)"')
TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
pytestmark = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


def test_the_page_leads_to_every_file_and_each_is_served_without_a_key(anonymous):
    waiting, served = ["/console"], set()
    while waiting:
        path = waiting.pop()
        reply = anonymous.get(path)
        assert reply.status_code == 200, path
        assert reply.headers["content-type"].startswith(TYPES.get(path.rpartition(".")[2], "text/html"))
        assert reply.headers["x-content-type-options"] == "nosniff"
        found = {urljoin(path, each) for each in REFERENCE.findall(reply.text)} - served
        served |= found
        waiting += found
    on_disk = {f"/console/{each.relative_to(STATIC).as_posix()}" for each in STATIC.rglob("*.*")}
    assert served == on_disk - {"/console/index.html"}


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


def test_a_file_is_sent_again_only_if_the_browsers_copy_differs(anonymous):
    tag, other = (anonymous.get(f"/console/{name}").headers["etag"] for name in ("app.js", "shell.js"))
    same = anonymous.get("/console/app.js", headers={"If-None-Match": tag})
    assert (same.status_code, same.content, same.headers["cache-control"]) == (304, b"", "no-cache")
    assert anonymous.get("/console/app.js", headers={"If-None-Match": other}).text == (STATIC / "app.js").read_text()


@pytest.mark.parametrize("path", ["/console/", "/console/index.html"])
def test_other_spellings_of_the_address_lead_to_the_page_and_keep_a_prefix(anonymous, path):
    reply = anonymous.get(path)
    assert (reply.status_code, urljoin(f"/prefix{path}", reply.headers["location"])) == (307, "/prefix/console")


@pytest.mark.parametrize("name", ["missing.js", "lib", "files.py", "..%2Ffiles.py", "lib%2F..%2Fapp.js"])
def test_nothing_else_is_served(anonymous, name):
    reply = anonymous.get(f"/console/{name}")
    assert (reply.status_code, reply.json()) == (404, {"error": "The console has no such file. Its page is /console."})


def test_it_can_only_be_read(anonymous):
    assert anonymous.head("/console").status_code == 200
    assert anonymous.post("/console").status_code == 405
