"""Tells what the user typed from what Claude Code sends in the user's name, by the fixed forms that it writes."""

import re

# Blocks that are put beside the user's words. The search for an end stops at the next start, to stay linear.
_ADDED = re.compile(
    r"<(system-reminder|user-prompt-submit-hook|ide_opened_file|ide_selection|ide_diagnostics|recite-evidence)>"
    r"(?:(?!<\1>).)*?</\1>",
    re.DOTALL,
)
_OWN_PROMPT = re.compile(
    r"<(?:task-notification|teammate-message|agent-message|cross-session-message|scheduled-task|tick"
    r"|local-command-(?:stdout|stderr|caveat)|bash-(?:input|stdout|stderr|notification))[\s>]"
    r"|\[SYSTEM NOTIFICATION|\[Request interrupted by user|Stop hook feedback:|Another Claude session sent a message"
    r"|This session is being continued from a previous conversation"
)
_COMMAND_PART = re.compile(r"<command-(name|message|args)>(.*?)</command-\1>", re.DOTALL)
_BARE_COMMAND = re.compile(r"/[\w:-]+")


def typed_words(prompt: str) -> str:
    """Empty for a prompt of the tool's own, and for a slash command without arguments."""
    text = _ADDED.sub("", prompt).strip()
    if _COMMAND_PART.match(text):
        parts = dict(_COMMAND_PART.findall(text))
        text = f"{parts.get('name', '')} {parts.get('args', '')}".strip()
    return "" if _OWN_PROMPT.match(text) or _BARE_COMMAND.fullmatch(text) else text
