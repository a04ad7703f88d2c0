"""Everything that the environment configures."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from urllib3.util import parse_url

from recite.api.fields import check_name
from recite.domain.errors import Misconfigured
from recite.providers.language.port import ModelSettings
from recite.store.budget import MEGABYTE, Budget

EMBEDDERS = ("minilm", "bedrock", "none")
READERS = ("local", "none")
LANGUAGE_MODELS = ("none", "bedrock", "openai")


@dataclass(frozen=True)
class Settings:
    api_keys: Mapping[str, str]
    """Agents by the hash of their secret."""
    keys_secret: str | None
    admin_key: str | None
    """The hash of the admin secret, where the environment gives it."""
    admin_secret: str | None
    """Where Secrets Manager keeps the admin secret. Only the admin function may read it."""
    open_api: bool
    embedder: str
    models: Path | None
    wants_reader: bool
    reader_models: Path | None
    """The folder that holds the reader, or None to do without one."""
    table: str | None
    bucket: str | None
    queue: str | None
    budget: Budget
    max_items: int
    rate_limit: int
    """Requests a second for each key on this instance, or 0 for no limit."""
    url_allow: frozenset[str]
    """Hosts that URL ingest may fetch although their addresses are not public."""
    allowed_origins: frozenset[str]
    """Web pages that may call MCP, besides those on loopback."""
    language_model: ModelSettings | None

    @classmethod
    def from_env(cls, environ: Mapping[str, str]) -> "Settings":
        env = {name: value.strip() for name, value in environ.items() if value.strip()}
        api_keys = parse_keys(env.get("MEM_API_KEYS", ""))
        keys_secret = env.get("RECITE_KEYS_SECRET")
        admin_key = hash_secret(env["RECITE_ADMIN_KEY"]) if "RECITE_ADMIN_KEY" in env else None
        if admin_key in api_keys:
            raise Misconfigured("RECITE_ADMIN_KEY must differ from every secret in MEM_API_KEYS.")
        models = Path(env["RECITE_MODELS"]).expanduser() if "RECITE_MODELS" in env else None
        wants_reader = _choice(env, "RECITE_READER", READERS) != "none"
        return cls(
            api_keys=api_keys,
            keys_secret=keys_secret,
            admin_key=admin_key,
            admin_secret=env.get("RECITE_ADMIN_SECRET"),
            open_api=env.get("MARINA_OPEN_API", "").lower() == "true" and not api_keys and not keys_secret,
            embedder=_choice(env, "RECITE_EMBEDDER", EMBEDDERS),
            models=models,
            wants_reader=wants_reader,
            reader_models=models if wants_reader else None,
            table=env.get("RECITE_TABLE"),
            bucket=env.get("RECITE_BUCKET"),
            queue=env.get("RECITE_QUEUE"),
            url_allow=frozenset(_listed(env, "RECITE_URL_ALLOW")),
            allowed_origins=frozenset(each.removesuffix("/") for each in _listed(env, "RECITE_ALLOWED_ORIGINS")),
            max_items=_count(env, "RECITE_MAX_ITEMS", 150_000),
            rate_limit=_count(env, "RECITE_RATE_LIMIT", 0),
            budget=Budget.of(_bytes(env, "AWS_LAMBDA_FUNCTION_MEMORY_SIZE"), _bytes(env, "RECITE_CACHE_MB")),
            language_model=_language_model(env),
        )


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def parse_keys(text: str) -> dict[str, str]:
    keys: dict[str, str] = {}
    for position, entry in enumerate(text.split(","), start=1):
        if not entry.strip():
            continue
        secret, _, agent = (part.strip() for part in entry.partition(":"))
        if not secret or not agent:
            raise Misconfigured(f"Entry {position} of MEM_API_KEYS is not secret:agent. Separate entries with commas.")
        try:
            check_name(agent)
        except ValueError as error:
            raise Misconfigured(f"The agent in entry {position} of MEM_API_KEYS {error}.") from None
        if keys.setdefault(hash_secret(secret), agent) != agent:
            raise Misconfigured(f"Entry {position} of MEM_API_KEYS repeats another agent's secret.")
    return keys


def _language_model(env: Mapping[str, str]) -> ModelSettings | None:
    provider = _choice(env, "RECITE_LLM", LANGUAGE_MODELS)
    model, url, key, secret = (env.get(f"RECITE_LLM_{name}") for name in ("MODEL", "URL", "KEY", "KEY_SECRET"))
    if provider == "none":
        if "RECITE_LLM" not in env and (model or url or key or secret):
            raise Misconfigured("Other RECITE_LLM_ settings are given, so set RECITE_LLM to bedrock, openai or none.")
        return None
    if not model:
        raise Misconfigured(f"RECITE_LLM={provider} needs the model's id in RECITE_LLM_MODEL.")
    if provider == "bedrock" and (url or key or secret):
        raise Misconfigured("RECITE_LLM=bedrock uses your AWS settings. Unset RECITE_LLM_URL and RECITE_LLM_KEY.")
    if provider == "openai" and not _is_endpoint(url or ""):
        raise Misconfigured("RECITE_LLM_URL must be the endpoint's http:// or https:// URL, with no password in it.")
    if key and (secret or not (key.isascii() and key.isprintable())):
        raise Misconfigured("RECITE_LLM_KEY must be one line of ASCII, and cannot be set with RECITE_LLM_KEY_SECRET.")
    tokens, seconds = (
        _count(env, "RECITE_LLM_MAX_TOKENS", 4096, least=1),
        _count(env, "RECITE_LLM_SECONDS", 50, least=1),
    )
    return ModelSettings(provider, model, tokens, seconds, url, key, secret)


def _is_endpoint(url: str) -> bool:
    try:
        parts = parse_url(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.host) and not parts.auth


def _choice(env: Mapping[str, str], name: str, choices: tuple[str, ...]) -> str:
    """The first choice is the default."""
    chosen = env.get(name, choices[0]).lower()
    if chosen not in choices:
        raise Misconfigured(f"{name} must be one of: {', '.join(choices)}.")
    return chosen


def _listed(env: Mapping[str, str], name: str) -> list[str]:
    return env.get(name, "").lower().replace(",", " ").split()


def _bytes(env: Mapping[str, str], name: str) -> int | None:
    """Of a setting in megabytes."""
    return _count(env, name, 0) * MEGABYTE if name in env else None


def _count(env: Mapping[str, str], name: str, default: int, least: int = 0) -> int:
    text = env.get(name, str(default))
    if not text.isdecimal() or int(text) < least:
        raise Misconfigured(f"{name} must be a whole number, {least} or more.")
    return int(text)
