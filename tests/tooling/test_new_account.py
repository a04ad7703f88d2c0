"""`make deploy` on an account with low quotas, which neither moto nor the emulator imposes."""

from types import SimpleNamespace

import click
import pytest
from botocore.exceptions import ClientError

from recite_tooling import deploy

REFUSAL = (
    "Resource handler returned message: \"'MemorySize' value failed to satisfy constraint: Member must have value "
    'less than or equal to 512 (Service: Lambda, Status Code: 400, Request ID: 1)"'
)
WORKING = {"StackStatus": "CREATE_COMPLETE", "Outputs": []}


class Deployed(Exception):
    """SAM has succeeded, and what follows is not tested here."""


class Account:
    """Stands in for boto3's session and clients, and for SAM."""

    meta = SimpleNamespace(region_name="eu-west-1")

    def __init__(self):
        self.concurrency, self.reserved = 10, 0
        self.stack, self.events, self.commands = None, [], []
        self.refusal = None

    def client(self, service):
        return self

    def get_account_settings(self):
        if self.concurrency is None:
            raise ClientError({"Error": {"Code": "AccessDeniedException"}}, "GetAccountSettings")
        unreserved = self.concurrency - self.reserved
        return {
            "AccountLimit": {"ConcurrentExecutions": self.concurrency, "UnreservedConcurrentExecutions": unreserved}
        }

    def describe_stacks(self, StackName):
        if self.stack is None:
            raise ClientError({"Error": {"Message": f"Stack with id {StackName} does not exist"}}, "DescribeStacks")
        return {"Stacks": [self.stack | {"StackName": StackName, "StackId": "id", "Events": len(self.events)}]}

    def get_paginator(self, operation):
        return SimpleNamespace(paginate=lambda StackName: [{"StackEvents": [each]} for each in reversed(self.events)])

    def sam(self, arguments, environment):
        self.commands.append(arguments[0])
        if arguments[0] == "build":
            return 0
        if self.refusal is None:
            raise Deployed
        verb, end = ("UPDATE", "UPDATE_ROLLBACK_COMPLETE") if self.stack else ("CREATE", "ROLLBACK_COMPLETE")
        stack, function = {"ResourceType": "AWS::CloudFormation::Stack"}, {"ResourceType": "AWS::Lambda::Function"}
        self.events += [
            stack | {"ResourceStatus": f"{verb}_IN_PROGRESS"},
            function | {"ResourceStatus": f"{verb}_IN_PROGRESS"},
            function | {"ResourceStatus": f"{verb}_FAILED", "ResourceStatusReason": self.refusal},
            function | {"ResourceStatus": f"{verb}_FAILED", "ResourceStatusReason": "Resource creation cancelled"},
            stack | {"ResourceStatus": end},
        ]
        self.stack = (self.stack or {}) | {"StackStatus": end}
        return 1


@pytest.fixture
def account(monkeypatch):
    account = Account()
    monkeypatch.setattr(deploy.boto3, "Session", lambda **_: account)
    monkeypatch.setattr(deploy, "_sam", account.sam)
    return account


def stopped(*overrides):
    with pytest.raises(click.ClickException) as error:
        deploy.deploy(["--parameter-overrides", *overrides])
    return error.value.message


def deploys(*overrides):
    with pytest.raises(Deployed):
        deploy.deploy(["--parameter-overrides", *overrides])


def test_a_new_account_is_told_what_to_pass_before_the_build_and_that_works(account, capsys):
    advice = stopped()
    assert 'ARGS="--parameter-overrides WorkerConcurrency=3 MemorySize=512"' in advice
    assert "Service Quotas" in advice and "eu-west-1" in advice
    assert account.commands == []
    deploys("WorkerConcurrency=3", "MemorySize=512")
    assert capsys.readouterr().err == ""


def test_a_working_stack_is_not_told_to_give_up_memory(account):
    account.stack = WORKING
    assert 'WorkerConcurrency=3"' in stopped()
    account.stack = WORKING | {"Parameters": [{"ParameterKey": "WorkerConcurrency", "ParameterValue": "3"}]}
    deploys()


def test_an_ordinary_account_deploys_unless_its_concurrency_is_reserved(account, capsys):
    account.concurrency = 1000
    deploys()
    assert capsys.readouterr().err == ""
    account.reserved = 900
    assert 'WorkerConcurrency=33"' in stopped()


def test_a_chosen_number_or_an_unreadable_quota_is_only_a_warning(account, capsys):
    deploys("WorkerConcurrency=9")
    assert "9 workers could leave too few" in capsys.readouterr().err
    account.concurrency = None
    deploys()
    assert "AccessDeniedException" in capsys.readouterr().err


def test_a_creation_that_fails_on_the_memory_cap_is_explained_until_the_stack_is_deleted(account):
    account.refusal = REFUSAL
    for advice in (stopped("WorkerConcurrency=3"), stopped("WorkerConcurrency=3", "MemorySize=512")):
        assert "--parameter-overrides MemorySize=512" in advice
        assert "sam delete --stack-name recite --region eu-west-1" in advice
    assert account.commands == ["build", "deploy"]


def test_a_failed_update_is_explained_by_its_own_events_and_never_says_to_delete(account):
    account.concurrency, account.stack, account.refusal = 1000, WORKING, REFUSAL
    advice = stopped("MemorySize=1024")
    assert "MemorySize=512" in advice and "delete" not in advice.lower()
    account.refusal = "The certificate was not found."
    assert stopped() == "The deployment failed."
