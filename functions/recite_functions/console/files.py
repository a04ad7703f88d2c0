"""The console's files. They hold no data: the page calls the API itself, with the key that is pasted into it."""

import os

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from recite.domain.errors import NotFound
from recite.web.app import create_app, lambda_handler
from recite_functions.console.assets import Asset, assemble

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
}
# The page is checked on every load, and names the files of the release that is running.
REVALIDATE, IMMUTABLE = "no-cache", "public, max-age=31536000, immutable"

app = create_app("console")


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
    return _serve(request, assemble().page, REVALIDATE)


@app.api_route("/console/{name:path}", methods=["GET", "HEAD"], include_in_schema=False)
def file(request: Request, name: str) -> Response:
    if name == "index.html":
        return _to_page()
    asset = assemble().files.get(name)
    if asset is None:
        raise NotFound("The console has no such file. Its page is /console.")
    return _serve(request, asset, IMMUTABLE)


def _to_page() -> Response:
    return RedirectResponse("../console", headers=_headers())


def _serve(request: Request, asset: Asset, cache_control: str) -> Response:
    headers = _headers() | {"Cache-Control": cache_control, "ETag": f'"{asset.digest}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(asset.text, headers=headers, media_type=asset.media_type)


handler = lambda_handler(app)
