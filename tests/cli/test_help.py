import os
import re
import subprocess

import pytest
from click.testing import CliRunner

from recite_cli.main import main
from recite_tooling.paths import ROOT
from tests.server import RECITE

HEAVY = {"boto3", "fastapi", "httpx", "mcp", "numpy", "onnxruntime", "pydantic", "rich", "uvicorn"}


def test_help_loads_no_heavy_library():
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = subprocess.run([RECITE, "--help"], env=env, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip().partition(".")[0] for line in result.stderr.splitlines()}
    assert "click" in loaded and not loaded & HEAVY
    assert all(f"  {name} " in result.stdout for name in main.commands)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shell_has_a_completion_script(shell):
    assert f"_RECITE_COMPLETE={shell}_complete" in CliRunner().invoke(main, ["completion", shell]).stdout


@pytest.mark.parametrize(
    ("typed", "offered"), [("rec", ["recall"]), ("claims w", ["withdraw"]), ("claims sam --state d", ["disputed"])]
)
def test_words_are_completed(typed, offered):
    env = {"_RECITE_COMPLETE": "bash_complete", "COMP_WORDS": f"recite {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert CliRunner().invoke(main, env=env, prog_name="recite").stdout.split() == [f"plain,{each}" for each in offered]


def test_the_manual_names_every_command_and_no_option_that_is_gone():
    manual = (ROOT / "docs/cli.md").read_text()
    commands = list(main.commands.values())
    commands += [each for group in commands for each in getattr(group, "commands", {}).values()]
    options = {name for command in commands for parameter in command.params for name in parameter.opts}
    assert [name for name in main.commands if f"recite {name}" not in manual] == []
    assert set(re.findall(r"--[a-z][a-z-]+", manual)) <= {"--help", *options}
