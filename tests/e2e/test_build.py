import subprocess

import pytest

from recite_tooling.built_models import merge_models
from recite_tooling.offline import offline_environment
from recite_tooling.paths import LAMBDA_PYTHON
from recite_tooling.sam import sam
from tests.e2e.built import FUNCTIONS, built_resources, folders_of
from tests.e2e.releases import RELEASES, check_out

# Lambda allows 250 MiB, so counting in millions leaves a margin.
LIMIT_MB = 250


def run_from_build(function, code, cwd, package=None):
    """Run `code` where nothing but the standard library, the function and its layers can be imported."""
    source, layers = folders_of(function)
    search_path = [str(package or source), *(str(layer / "python") for layer in layers)]
    environment = offline_environment() | {"RECITE_TABLE": "table", "RECITE_BUCKET": "bucket"}
    command = [LAMBDA_PYTHON, "-I", "-S", "-B", "-c", f"import sys; sys.path[:0] = {search_path!r}\n{code}"]
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr


def test_the_template_passes_lint():
    assert sam("validate", "--lint", "--template", "template.yaml") == 0


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_function_with_its_layers_fits_in_lambda(function, capsys):
    source, layers = folders_of(function)
    files = [path for folder in (source, *layers) for path in folder.rglob("*") if path.is_file()]
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    with capsys.disabled():
        print(f"\n{function}: {megabytes:.0f} MB ", end="")
    assert 0 < megabytes < LIMIT_MB


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_handler_imports_from_the_build_alone(function, tmp_path):
    module, _, name = built_resources()[function]["Properties"]["Handler"].rpartition(".")
    run_from_build(function, f"from {module} import {name}; assert callable({name})", tmp_path)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_functions_own_package_holds_no_code(function):
    assert [path.name for path in folders_of(function)[0].iterdir()] == ["README.md"]


@pytest.mark.parametrize("release", RELEASES)
def test_halfway_through_an_upgrade_no_handler_comes_from_the_old_package(release, tmp_path):
    """CloudFormation has changed the configuration but not yet the package, which is first on Lambda's path."""
    old = check_out(release, tmp_path, "functions") / "functions"
    resources = built_resources()
    for function in FUNCTIONS:
        code = f"""
import importlib.util, pkgutil
assert importlib.util.find_spec("recite_functions").origin.startswith({str(old)!r})
assert callable(pkgutil.resolve_name({resources[function]["Properties"]["Handler"]!r}))
assert not [name for name, module in list(sys.modules.items()) if {str(old)!r} in repr(module)]
"""
        run_from_build(function, code, tmp_path, package=old)


def test_libraries_that_handlers_load_late_survive_pruning(tmp_path):
    code = (
        "import boto3, numpy.linalg, onnxruntime, regex, simsimd, Stemmer, tokenizers\n"
        "for service in ('dynamodb', 's3', 'secretsmanager', 'sqs'): boto3.client(service)"
    )
    run_from_build("RecallFunction", code, tmp_path)


def test_the_mcp_sdk_answers_after_pruning(tmp_path):
    code = """
import json, os
os.environ["MEM_API_KEYS"] = "secret:agent"
from recite_functions.mcp.endpoint import handler
def post(path, method, **params):
    http = {"method": "POST", "path": path, "sourceIp": "127.0.0.1"}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    event = {"version": "2.0", "headers": {"authorization": "Bearer secret"}, "requestContext": {"http": http}}
    return json.loads(handler(event | {"body": body}, None)["body"])["result"]
assert post("/mcp", "tools/list")["tools"] and post("/mcp/agent", "tools/list")["tools"]
assert "?peer=" in post("/mcp/agent", "tools/call", name="profile")["content"][0]["text"]
"""
    run_from_build("McpFunction", code, tmp_path)


INFERENCES = {
    "SearchLayer": """
from recite.providers.embedder import load_embedder
assert any(load_embedder("minilm", models).embed("I live in Porto"))
""",
    "RerankerLayer": """
from recite.providers.reranker import load_reranker
near, far = load_reranker(models).score("Where do I live?", ["I live in Porto", "The car needs tyres"])
assert near > far
""",
    "ReaderLayer": """
from recite.providers.reader.loading import load_reader
assert 0 <= load_reader(models).change("I live in Porto", "I moved to Lisbon").replaces <= 1
assert len(load_reader(models).towards_earlier(bytes([6]) * 384)) == 384
""",
}


@pytest.mark.parametrize("function", ["JobsFunction", "McpFunction"])
def test_the_models_of_a_function_run_from_the_build_alone(function, tmp_path):
    layers = folders_of(function)[1]
    code = f"import pathlib; models = pathlib.Path({str(merge_models(tmp_path / 'models', layers))!r})"
    run_from_build(function, code + "".join(INFERENCES.get(layer.name, "") for layer in layers), tmp_path)
