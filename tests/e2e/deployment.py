"""Deploys the build on the emulator, and makes up for what the emulator leaves out.

Some things it cannot show. It enforces no quota or memory size, and runs one worker at a time. It updates a function's
package before its configuration and puts layers first on the path, both unlike AWS, so test_build.py plays that part.
"""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import boto3
import httpx

from recite_tooling.built_models import merge_models
from recite_tooling.deploy import CONFIG
from recite_tooling.emulator import emulator
from recite_tooling.handover import check, hand_over
from recite_tooling.offline import ACCESS_KEY, REGION, SECRET_KEY
from recite_tooling.paths import BUILD
from recite_tooling.sam import sam
from tests.e2e.built import FUNCTIONS, built_resources, folders_of

STACK_NAME = "recite"
# Each new instance unpacks its own copy of the layers, which takes long when many start at once.
SLOW_START_SECONDS = 240


@dataclass
class Stack:
    endpoint: str
    keys: dict[str, str]
    """Each agent's secret."""
    greeting: str = ""
    """What `make deploy` would have printed, before any test issued a key."""

    def client(self, service: str):
        """A boto3 client with the emulator's root rights."""
        return boto3.Session(ACCESS_KEY, SECRET_KEY, region_name=REGION).client(service, endpoint_url=self.endpoint)

    def http(self, agent: str | None = "agent") -> httpx.Client:
        """A client of the emulated gateway, with the agent's key."""
        headers = {"Authorization": f"Bearer {self.keys[agent]}"} if agent else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=SLOW_START_SECONDS, trust_env=False)

    def hand_over(self) -> str:
        return hand_over(self.client("cloudformation"), self.client("secretsmanager"), STACK_NAME, self.url)

    def check(self) -> int:
        patience = ["--timeout", str(SLOW_START_SECONDS)]
        return check(self.client("cloudformation"), self.client("secretsmanager"), STACK_NAME, self.url, patience)

    @cached_property
    def ids(self) -> dict[str, str]:
        """Physical ids by logical id."""
        resources = self.client("cloudformation").describe_stack_resources(StackName=STACK_NAME)["StackResources"]
        return {resource["LogicalResourceId"]: resource["PhysicalResourceId"] for resource in resources}

    @cached_property
    def admin_secret(self) -> str:
        return self.client("secretsmanager").get_secret_value(SecretId=self.ids["AdminSecret"])["SecretString"]

    @property
    def url(self) -> str:
        return f"{self.endpoint}/_aws/execute-api/{self.ids['Api']}/$default"


@contextmanager
def deployed(folder: Path, build: Path = BUILD) -> Iterator[Stack]:
    """Only the emulator's log stays in `folder`, because each instance unpacks its own copy of the layers there."""
    try:
        with emulator(folder, enforce_iam=True) as endpoint:
            stack = Stack(endpoint, keys={"agent": "secret", "other": "other-secret", "alice": "alice-key"})
            stack.client("s3").create_bucket(Bucket="artifacts")
            keys = ",".join(f"{secret}:{agent}" for agent, secret in stack.keys.items())
            deploy(stack, folder, f"MemApiKeys={keys}", "RateLimit=0", "UrlAllow=127.0.0.1", build=build)
            stack.greeting = stack.hand_over()
            yield stack
    finally:
        for scratch in filter(Path.is_dir, folder.iterdir()):
            shutil.rmtree(scratch)


def deploy(stack: Stack, folder: Path, *overrides: str, build: Path = BUILD) -> None:
    """Creates or updates the stack."""
    # --resolve-s3 would deploy a second stack first, only to get a bucket.
    options = ["--no-resolve-s3", "--s3-bucket", "artifacts", "--no-confirm-changeset", "--no-progressbar"]
    options += ["--template", str(build / "template.yaml"), "--config-file", str(CONFIG)]
    assert sam("deploy", *options, "--parameter-overrides", *overrides, endpoint=stack.endpoint) == 0
    _add_routes(stack)
    _point_at_models(stack, Path(tempfile.mkdtemp(dir=folder)), build)
    # The bucket's policy only refuses plain HTTP, which is what the emulator speaks here. The roles still apply.
    stack.client("s3").delete_bucket_policy(Bucket=stack.ids["Bucket"])


def _add_routes(stack: Stack) -> None:
    """The emulator ignores the OpenAPI body that SAM generates for an HttpApi, so its routes are added from that."""
    template = stack.client("cloudformation").get_template(StackName=STACK_NAME, TemplateStage="Processed")
    body = template["TemplateBody"]
    resources = (json.loads(body) if isinstance(body, str) else body)["Resources"]
    gateway, functions, api = stack.client("apigatewayv2"), stack.client("lambda"), stack.ids["Api"]
    for route in gateway.get_routes(ApiId=api)["Items"]:
        gateway.delete_route(ApiId=api, RouteId=route["RouteId"])
    for path, operations in resources["Api"]["Properties"]["Body"]["paths"].items():
        for method, operation in operations.items():
            integration = operation["x-amazon-apigateway-integration"]
            (function,) = (name for name in FUNCTIONS if f"${{{name}.Arn}}" in json.dumps(integration["uri"]))
            target = gateway.create_integration(
                ApiId=api,
                IntegrationType="AWS_PROXY",
                IntegrationUri=functions.get_function_configuration(FunctionName=stack.ids[function])["FunctionArn"],
                PayloadFormatVersion=integration["payloadFormatVersion"],
            )
            verb = "ANY" if method == "x-amazon-apigateway-any-method" else method.upper()
            key = path if path == "$default" else f"{verb} {path}"
            gateway.create_route(ApiId=api, RouteKey=key, Target=f"integrations/{target['IntegrationId']}")


def _point_at_models(stack: Stack, folder: Path, build: Path) -> None:
    """The emulator has no /opt, so each function is pointed at a folder with the models of its own layers."""
    functions = stack.client("lambda")
    for function in built_resources(build).keys() & FUNCTIONS:
        name = stack.ids[function]
        variables = functions.get_function_configuration(FunctionName=name)["Environment"]["Variables"]
        assert variables["RECITE_MODELS"] == "/opt/models"
        models = merge_models(folder / function, folders_of(function, build)[1])
        if any(models.iterdir()):
            moved = variables | {"RECITE_MODELS": str(models)}
            functions.update_function_configuration(FunctionName=name, Environment={"Variables": moved})
