"""The console's files. They hold no data: the page calls the API itself, with the key that is pasted into it."""

import os
from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from recite.domain.errors import NotFound
from recite.web.app import create_app, lambda_handler

STATIC = Path(__file__).with_name("static")
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src {connections}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # With no policy to vouch for a string, the browser itself refuses to parse one as HTML.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

app = create_app("console")


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES}


def _headers() -> dict[str, str]:
    """A large file is posted straight to the stack's own bucket, so on AWS that is the one other host allowed."""
    bucket, region = os.environ.get("RECITE_BUCKET"), os.environ.get("AWS_REGION")
    # The SDK signs for S3's global host in its first region.
    host = "s3" if region == "us-east-1" else f"s3.{region}"
    connections = f"'self' https://{bucket}.{host}.amazonaws.com" if bucket and region else "'self'"
    return HEADERS | {"Content-Security-Policy": POLICY.format(connections=connections)}


@app.api_route("/console", methods=["GET", "HEAD"], include_in_schema=False)
def page(request: Request) -> Response:
    # The page names its files relative to its own address, so that it works behind a path prefix.
    if request.scope["aws.event"]["rawPath"].endswith("/"):
        return _to_page()
    return _serve(request, "index.html")


@app.api_route("/console/{name:path}", methods=["GET", "HEAD"], include_in_schema=False)
def file(request: Request, name: str) -> Response:
    return _to_page() if name == "index.html" else _serve(request, name)


def _to_page() -> Response:
    return RedirectResponse("../console", headers=_headers())


def _serve(request: Request, name: str) -> Response:
    path = _files().get(name)
    if path is None:
        raise NotFound("The console has no such file. Its page is /console.")
    content = path.read_bytes()
    # Starlette's StaticFiles tags by size and date, and every file in a Lambda package has the same date.
    headers = _headers() | {"ETag": f'"{sha256(content).hexdigest()[:32]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=MEDIA_TYPES[path.suffix])


handler = lambda_handler(app)
