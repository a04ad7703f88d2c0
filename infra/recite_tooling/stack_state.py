"""What CloudFormation says about a stack, and what its parameters will be after a deployment."""

import re
from typing import Any

from botocore.exceptions import ClientError


def describe(cloudformation: Any, stack_name: str) -> dict[str, Any]:
    """Empty for a stack that does not exist."""
    try:
        return dict(cloudformation.describe_stacks(StackName=stack_name)["Stacks"][0])
    except ClientError as error:
        if "does not exist" in str(error):
            return {}
        raise


def chosen(parameter: str, arguments: list[str], stack: dict[str, Any]) -> str | None:
    """None if the template's default will apply. A deployment keeps each parameter that it does not override."""
    kept = [each["ParameterValue"] for each in stack.get("Parameters", ()) if each["ParameterKey"] == parameter]
    overrides = re.findall(rf"""\b{parameter}(?:=|,ParameterValue=)["']?(\w+)""", " ".join(arguments))
    return next(reversed([*kept, *overrides]), None)


def failures(cloudformation: Any, stack: dict[str, Any]) -> list[str]:
    """Why resources failed in the stack's latest creation or update."""
    reasons: list[str] = []
    # Newest first.
    for page in cloudformation.get_paginator("describe_stack_events").paginate(StackName=stack["StackId"]):
        for event in page["StackEvents"]:
            status, is_stack = event["ResourceStatus"], event["ResourceType"] == "AWS::CloudFormation::Stack"
            if is_stack and status in ("CREATE_IN_PROGRESS", "UPDATE_IN_PROGRESS"):
                return reasons
            if status.endswith("_FAILED"):
                reasons.append(event.get("ResourceStatusReason", ""))
    return reasons
