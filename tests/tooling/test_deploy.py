"""The steps of `make deploy`, with moto as AWS and a local server as the API."""

import json
import re
import subprocess
import uuid
from types import SimpleNamespace

import boto3
import click
import pytest

from recite_tooling import deploy
from tests.server import serve

ON_ARM = {"Parameters": [{"ParameterKey": "Architecture", "ParameterValue": "arm64"}]}


@pytest.fixture
def served(aws, tmp_path, monkeypatch):
    """A stack whose endpoint is a local server. SAM and `recite check` are only recorded: tests/e2e runs them."""
    name = f"s{uuid.uuid4().hex}"
    secret = boto3.client("secretsmanager").create_secret(Name=name, SecretString="the-admin-secret")["ARN"]
    with serve(tmp_path, RECITE_ADMIN_KEY="the-admin-secret", RECITE_EMBEDDER="none") as server:
        outputs = {"Endpoint": {"Value": server.url}, "AdminSecret": {"Value": secret}}
        template = {"Resources": {"Queue": {"Type": "AWS::SQS::Queue"}}, "Outputs": outputs}
        boto3.client("cloudformation").create_stack(StackName=name, TemplateBody=json.dumps(template))
        seen = SimpleNamespace(name=name, secret=secret, server=server, commands=[], check_keys=[], check_status=0)

        def call(command, env, cwd=None):
            seen.commands.append((command[1:], env))
            if command[1] != "check":
                return 0
            seen.check_keys.append(env["RECITE_API_KEY"])
            assert env["RECITE_URL"] == server.url
            assert server.client(env["RECITE_API_KEY"]).get("/mem/core").is_success
            return seen.check_status

        monkeypatch.setattr(subprocess, "call", call)
        monkeypatch.setattr(deploy, "check_concurrency", lambda *_: None)
        yield seen


def test_deploying_prints_a_working_key_once_and_always_ends_with_a_check(served, capsys):
    server, arguments = served.server, ["--stack-name", served.name, "--parameter-overrides", "Architecture=arm64"]
    served.check_status = 5
    with pytest.raises(click.ClickException, match="deployed, but its check failed"):
        deploy.deploy(arguments)
    first = capsys.readouterr().out
    served.check_status = 0
    deploy.deploy(arguments)
    second = capsys.readouterr().out

    key = re.search(r"RECITE_API_KEY=(\S+)", first)[1]
    assert server.client(key).put("/mem/core/goal", json={"value": "ship"}).is_success
    assert len(server.client("the-admin-secret").get("/admin/keys").json()["items"]) == 1
    assert [server.client(each).get("/mem/core").status_code for each in served.check_keys] == [401, 401]
    assert "RECITE_API_KEY" not in second
    for text in (first, second):
        assert server.url in text
        assert served.secret in text
        assert "the-admin-secret" not in text
    assert [command[0] for command, _ in served.commands] == ["build", "deploy", "check"] * 2
    assert served.commands[0][1]["RECITE_ARCHITECTURE"] == "arm64"
    assert served.commands[1][0][-4:] == arguments


def test_a_stack_that_was_not_deployed_is_named(aws):
    with pytest.raises(click.ClickException, match="absent has not been deployed"):
        deploy.hand_over(boto3.client("cloudformation"), boto3.client("secretsmanager"), "absent")


@pytest.mark.parametrize(
    ("overrides", "stack", "expected"),
    [
        ("LogDays=7", {}, "x86_64"),
        ("LogDays=7", ON_ARM, "arm64"),
        ("LogDays=7 Architecture=x86_64", ON_ARM, "x86_64"),
        ('Architecture="arm64"', {}, "arm64"),
        ("ParameterKey=Architecture,ParameterValue=arm64", {}, "arm64"),
    ],
)
def test_layers_are_built_for_what_the_stack_will_run_on(overrides, stack, expected):
    assert deploy.architecture(["--parameter-overrides", overrides], stack) == expected


def test_an_unknown_architecture_is_refused_before_the_build():
    with pytest.raises(click.ClickException, match="x86_64, arm64"):
        deploy.architecture(["--parameter-overrides", "Architecture=aarch64"], {})
