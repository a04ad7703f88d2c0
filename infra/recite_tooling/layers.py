"""Builds one Lambda layer for `sam build`: `python -m recite_tooling.layers NAME DIRECTORY`."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from recite_local.models import copy_models
from recite_tooling.layer_spec import SPEC_FILE, Layer, LayerSpec, load_spec
from recite_tooling.paths import LAMBDA_PYTHON, PINS, ROOT, TOOLS, UV

ARCHITECTURE_VARIABLE = "RECITE_ARCHITECTURE"
MACHINES = {"x86_64": "x86_64", "arm64": "aarch64"}
MACHINE = MACHINES[os.environ.get(ARCHITECTURE_VARIABLE, "x86_64")]
# Lambda's Python 3.12 runs on Amazon Linux 2023, which has glibc 2.34.
FOR_LAMBDA = [f"--python={LAMBDA_PYTHON}", f"--python-platform={MACHINE}-manylinux_2_34", "--only-binary=:all:"]
NEVER_IMPORTED = ["bin", "include", "**/*.pyi", "**/*.c", "**/*.h", "**/*.pxd"]


def build_layer(name: str, target: Path) -> None:
    spec = load_spec()
    if name not in spec.layers:
        sys.exit(f"template.yaml has a layer {name}, but {SPEC_FILE} has no [layers.{name}].")
    layer, packages = spec.layers[name], target / "python"
    if layer.libraries:
        shutil.copytree(_cached_libraries(name, spec), packages, dirs_exist_ok=True)
    for source in layer.sources:
        package = packages / Path(source).name
        shutil.copytree(ROOT / source, package, ignore=shutil.ignore_patterns("__pycache__"))
        _compile(package, deployed_at=f"/opt/python/{package.name}")
    copy_models(target / "models", layer.models)


def _cached_libraries(name: str, spec: LayerSpec) -> Path:
    """The layer's third-party part, installed again only when something that shapes it has changed."""
    inputs = b"".join(path.read_bytes() for path in (PINS, SPEC_FILE, Path(__file__)))
    cache = TOOLS / "layers" / MACHINE / name
    libraries = cache / hashlib.sha256(inputs).hexdigest()[:16]
    if not libraries.exists():
        shutil.rmtree(cache, ignore_errors=True)
        # The final name appears last, so an interrupted build is never mistaken for a whole one.
        partial = cache / "partial"
        _install(spec.layers[name], spec, partial)
        partial.rename(libraries)
    return libraries


def _install(layer: Layer, spec: LayerSpec, target: Path) -> None:
    pins = _resolve(layer.libraries, spec.local_only)
    for name in layer.on_top_of:
        pins -= _resolve(spec.layers[name].libraries, spec.local_only)
    subprocess.run(
        [UV, "pip", "install", "-q", *FOR_LAMBDA, "--no-deps", "--target", target, *sorted(pins)], check=True
    )

    unwanted = [path for pattern in NEVER_IMPORTED + layer.prune for path in target.glob(pattern)]
    unwanted += [
        path for path in target.glob("botocore/data/*") if path.is_dir() and path.name not in layer.aws_services
    ]
    for path in unwanted:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    _compile(target, deployed_at="/opt/python")


def _resolve(libraries: list[str], excluded: list[str]) -> set[str]:
    """The pins of `libraries` and of everything that they need on Lambda."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as excludes:
        print(*excluded, sep="\n", file=excludes, flush=True)
        options = ["--no-header", "--no-annotate", f"--constraints={PINS}", f"--excludes={excludes.name}"]
        command = [str(UV), "pip", "compile", *FOR_LAMBDA, *options, "-"]
        return set(subprocess.check_output(command, input="\n".join(libraries), text=True).split())


def _compile(directory: Path, deployed_at: str) -> None:
    # /opt is read-only, so without shipped bytecode every cold start compiles. Zipping changes modification
    # times, which would invalidate the default kind of .pyc.
    options = ["-q", "-j0", "--invalidation-mode=unchecked-hash", "-d", deployed_at]
    subprocess.run([LAMBDA_PYTHON, "-m", "compileall", *options, directory], check=True)


if __name__ == "__main__":
    build_layer(sys.argv[1], Path(sys.argv[2]))
