"""Turns a request's credentials into a caller."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from aws_lambda_powertools.utilities.parameters import GetParameterError

from recite.api.fields import check_name
from recite.api.v1.keys import SECRET_PREFIX
from recite.domain.access import DEFAULT_ACCOUNT, Admin, Caller
from recite.domain.errors import Invalid, KeyExpired, Unauthorized, Unavailable, WrongCredential
from recite.providers.secrets_manager import read_secret
from recite.services.runtime import Runtime
from recite.services.settings import Settings, hash_secret, parse_keys
from recite.store.key_items import KeyItem, by_hash

SESSION_TOKEN = re.compile(r"[\w=-]+\.[\w=-]+\.[\w=-]*")
# What template.yaml generates. Secrets Manager cannot add a prefix, so the unusual length is the mark.
# It chooses only between two refusals, and grants nothing.
ADMIN_SHAPE = re.compile(r"[A-Za-z0-9]{57}")

NO_KEY = "Send a key as Authorization: Bearer <secret>. To configure one, set MEM_API_KEYS=secret:agent."
NO_ADMIN = "The admin routes are off. Set RECITE_ADMIN_KEY and start again."


@dataclass(frozen=True)
class Credential:
    secret: str | None = field(repr=False)
    has_cookie: bool = False


def authenticate_agent(runtime: Runtime, secret: str | None, agent_name: str) -> Caller:
    """For /mem, where in open mode a caller without a key may name itself."""
    if secret is not None or not runtime.settings.open_api:
        return _authenticate(runtime, secret)
    try:
        agent = check_name(agent_name)
    except ValueError as error:
        raise Invalid(f"In open mode the X-Agent-Name header names the agent, and {error}.") from None
    runtime.rate_limit.admit(agent)
    return Caller(DEFAULT_ACCOUNT, agent)


def authenticate_key(runtime: Runtime, credential: Credential) -> Caller:
    try:
        return _authenticate(runtime, credential.secret)
    except Unauthorized:
        _refuse_browser_session(credential)
        raise


def authenticate_admin(runtime: Runtime, credential: Credential) -> Admin:
    settings, secret = runtime.settings, credential.secret
    expected = settings.admin_key or (
        settings.admin_secret and hash_secret(_read_secret(settings.admin_secret).strip())
    )
    if secret and hash_secret(secret) == expected:
        return Admin()
    if secret and _holder(runtime, secret):
        raise WrongCredential("An API key cannot manage keys. Send the admin secret.")
    _refuse_browser_session(credential)
    raise Unauthorized("Send the admin secret as Authorization: Bearer <secret>." if expected else NO_ADMIN)


def _authenticate(runtime: Runtime, secret: str | None) -> Caller:
    if secret is None:
        raise Unauthorized(NO_KEY)
    if caller := _holder(runtime, secret):
        # Only real keys are counted, so that guesses cannot crowd them out.
        runtime.rate_limit.admit(hash_secret(secret))
        return caller
    admin_key = runtime.settings.admin_key
    if hash_secret(secret) == admin_key if admin_key else ADMIN_SHAPE.fullmatch(secret):
        raise WrongCredential("The admin secret only manages keys. Issue one with POST /admin/keys, and send that.")
    raise Unauthorized("Invalid API key")


def _holder(runtime: Runtime, secret: str) -> Caller | None:
    """An issued key is read on every request, so that revoking it takes effect at once."""
    hashed = hash_secret(secret)
    if secret.startswith(SECRET_PREFIX) and (key := KeyItem.find(runtime.table, by_hash(hashed))):
        if key.has_expired(runtime.clock()):
            raise KeyExpired("This key has expired.")
        return Caller(key.account, key.agent, frozenset(key.scopes), key.id, key.name, key.expires_at, key.peer_id)
    agent = _fixed_keys(runtime.settings).get(hashed)
    return Caller(DEFAULT_ACCOUNT, agent, key_id=f"fixed:{agent}", key_name="MEM_API_KEYS") if agent else None


def _refuse_browser_session(credential: Credential) -> None:
    if SESSION_TOKEN.fullmatch(credential.secret) if credential.secret else credential.has_cookie:
        raise WrongCredential("Cookies and session tokens are not accepted. Send Authorization: Bearer <secret>.")


def _fixed_keys(settings: Settings) -> Mapping[str, str]:
    return parse_keys(_read_secret(settings.keys_secret)) if settings.keys_secret else settings.api_keys


def _read_secret(secret_id: str) -> str:
    try:
        return read_secret(secret_id)
    except GetParameterError as error:
        raise Unavailable("The keys could not be read from Secrets Manager.") from error
