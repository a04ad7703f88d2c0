# Every target installs what it needs into .venv and .tools, so a fresh clone needs only Python and make.

PYTHON ?= python3
PORT ?= 3300
DATA ?= .recite
MEM_API_KEYS ?= secret:agent
RECITE_ADMIN_KEY ?= admin-secret
UV_VERSION := 0.13.15

UV := .tools/uv/bin/uv
BIN := .venv/bin
DEV := .venv/.installed
SAM := .tools/sam/.installed
EMULATOR := .tools/ministack/.installed
CLIENTS := .tools/marrowid-1.0.4/.installed .tools/marrowid-1.0.11/.installed
FRAMEWORKS := .tools/frameworks/.installed
TYPESCRIPT := .tools/node/.installed
WEB_TESTS := tests/console/browser tests/docs/node
TRAINER := .tools/training/.installed
TORCH_VERSION := 2.13.0
COMPILE := $(UV) pip compile --quiet --universal --no-header --no-annotate $(ARGS)

run sam-local: export MEM_API_KEYS := $(MEM_API_KEYS)
run sam-local: export RECITE_ADMIN_KEY := $(RECITE_ADMIN_KEY)
export ORT_DISABLE_TELEMETRY := 1
export HF_HUB_DISABLE_TELEMETRY := 1
export SAM_CLI_TELEMETRY := 0

.PHONY: help run test test-web test-frameworks simulate fuzz lint format openapi bench bench-memory bench-cost bench-quality train lock build e2e sam-local deploy layer
.DELETE_ON_ERROR:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile

run: $(DEV) ## Serve with a development key (PORT=3300 DATA=.recite)
	@printf '\nOnce the server is up, get a cited answer in another terminal:\n\n'
	@echo "  export RECITE_URL=http://127.0.0.1:$(PORT) RECITE_API_KEY=$${MEM_API_KEYS%%:*}"
	@printf '  $(BIN)/recite %s\n' 'say "I live in Porto"' 'ask "Where do I live?"'
	@printf '\nOr store a note and recall it:\n\n'
	@key=$${MEM_API_KEYS%%:*}; url=http://127.0.0.1:$(PORT)/mem; \
	echo "  curl $$url/notes -H 'Authorization: Bearer $$key' -H 'Content-Type: application/json'" \
	  "-d '{\"content\": \"We deploy on Fridays\"}'"; \
	echo "  curl '$$url/recall?q=when+do+releases+ship' -H 'Authorization: Bearer $$key'"; echo
	@echo "The admin secret, which issues more keys at /admin/keys, is $$RECITE_ADMIN_KEY"; echo
	@exec $(BIN)/recite serve --port $(PORT) --data "$(DATA)"

test: $(DEV) $(CLIENTS) ## Run the tests that need no build or browser (ARGS go to pytest)
	$(BIN)/pytest -n 2 $(addprefix --ignore ,tests/e2e tests/adapters $(WEB_TESTS)) $(ARGS)

test-web: $(DEV) $(TYPESCRIPT) ## Drive the console in Chromium, and run the TypeScript example on Node
	$(BIN)/pytest $(WEB_TESTS) $(ARGS)

test-frameworks: $(FRAMEWORKS) ## Check the adapters' types, and run them in LangGraph, OpenAI Agents and Strands
	$(<D)/bin/mypy --cache-dir $(<D)/mypy-cache $(wildcard client/recite_client/adapters/*.py)
	$(<D)/bin/pytest tests/adapters $(ARGS)

# The order of a set is part of what a seed has to repeat.
simulate: $(DEV) ## Run 100,000 operations under injected faults (see ARGS=--help)
	PYTHONHASHSEED=0 $(BIN)/python -m tests.simulation $(ARGS)

fuzz: $(DEV) ## Send generated requests to a local server and look for a 500 (see ARGS=--help)
	$(BIN)/python -m tests.fuzz $(ARGS)

lint: $(DEV) ## Check style, types and import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(DEV) ## Fix what ruff can fix
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# The command imports the package that holds the file, so the file stays whole until the new one is complete.
openapi: $(DEV) ## Rewrite the committed OpenAPI document
	$(BIN)/recite openapi > .tools/openapi.json
	mv .tools/openapi.json shared/recite/web/openapi.json

bench: build ## Measure speed, memory and cold starts (ARGS="--size 1000"; see ARGS=--help)
	$(BIN)/python -m benchmarks.speed $(ARGS)

bench-memory: build ## Check each function's peak memory against 512 MB (see ARGS=--help)
	$(BIN)/python -m benchmarks.memory $(ARGS)

bench-cost: $(DEV) ## Compute what requests and an idle month cost on AWS (see ARGS=--help)
	$(BIN)/python -m benchmarks.cost $(ARGS)

bench-quality: $(DEV) ## Measure retrieval quality (ARGS="notes --data DIR"; see ARGS=--help)
	$(BIN)/python -m benchmarks.quality $(ARGS)

train: $(TRAINER) ## Train, calibrate and export the reader (see ARGS=--help)
	.tools/training/bin/python -m training $(ARGS)

lock: $(UV) ## Pin dependencies in requirements/ (ARGS=--upgrade moves the pins)
	$(COMPILE) --python-version 3.11 pyproject.toml --group dev -o requirements/dev.txt
	$(COMPILE) --python-version 3.11 pyproject.toml --all-extras --group frameworks -o requirements/frameworks.txt
	$(COMPILE) --python-version 3.11 --group sam -o requirements/sam.txt
	$(COMPILE) --python-version 3.12 --group ministack -o requirements/ministack.txt

build: $(DEV) $(SAM) .tools/lambda-python/pyvenv.cfg ## Build the functions and layers into .aws-sam/build
	$(BIN)/python -m recite_tooling.sam build

e2e: build $(EMULATOR) $(CLIENTS) ## Check the build, run the API and client tests on an emulator, and try installed copies
	$(BIN)/pytest --stack tests/e2e tests/services tests/clients --ignore tests/services/transfer $(ARGS)

sam-local: $(DEV) ## Serve the built functions in Docker containers (PORT=3300)
	@$(BIN)/python -m recite_tooling.docker
	$(MAKE) build $(EMULATOR)
	@exec $(BIN)/python -m recite_tooling.sam_local --port $(PORT)

# Not echoed, because ARGS can hold keys.
deploy: $(DEV) $(SAM) .tools/lambda-python/pyvenv.cfg ## Build, deploy to AWS and print a first key (ARGS go to sam deploy)
	@$(BIN)/python -m recite_tooling.deploy $(ARGS)

# `sam build` comes back here through infra/Makefile.
layer: $(DEV) .tools/lambda-python/pyvenv.cfg
	$(BIN)/python -m recite_tooling.layers $(LAYER) "$(ARTIFACTS_DIR)"

# Debian's Python can lack ensurepip or pip, so either one will do.
$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
	  || { echo "Recite needs Python 3.11 or later. Name one: make PYTHON=/path/to/python" >&2; exit 1; }
	if $(PYTHON) -m venv .tools/uv; then .tools/uv/bin/python -m pip install --quiet uv==$(UV_VERSION); \
	else rm -rf .tools/uv && $(PYTHON) -m pip install --quiet --target .tools/uv uv==$(UV_VERSION); fi

.venv/pyvenv.cfg .tools/sam/pyvenv.cfg .tools/frameworks/pyvenv.cfg: | $(UV)
	$(UV) venv --quiet --python "$$($(PYTHON) -c 'import sys; print(sys.executable)')" $(@D)

# Bytecode and the layers' wheels are tied to the Python that Lambda runs, and the emulator runs them on its own.
.tools/lambda-python/pyvenv.cfg .tools/ministack/pyvenv.cfg: | $(UV)
	python=$$(sh infra/find-lambda-python.sh $(UV)) && $(UV) venv --quiet --python "$$python" $(@D)

$(DEV): pyproject.toml requirements/dev.txt | .venv/pyvenv.cfg $(UV)
	$(UV) pip install --quiet --python .venv -r requirements/dev.txt -e .
	@touch $@

$(FRAMEWORKS): pyproject.toml requirements/frameworks.txt | .tools/frameworks/pyvenv.cfg $(UV)
	$(UV) pip install --quiet --python $(@D) -r requirements/frameworks.txt -e .
	@touch $@

$(SAM) $(EMULATOR): .tools/%/.installed: requirements/%.txt | .tools/%/pyvenv.cfg $(UV)
	$(UV) pip sync --quiet --compile-bytecode --python $(@D) $<
	@touch $@

# torch is for training alone. pip installs it, so that a pip setting can choose a CPU build.
$(TRAINER): pyproject.toml requirements/dev.txt | $(UV)
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet torch==$(TORCH_VERSION)
	$(UV) pip install --quiet --python $(@D) -r requirements/dev.txt -e .
	@touch $@

# Marrow's client is proprietary, and only tests/clients runs it. Each version has a folder, and uses .venv's httpx.
$(CLIENTS): .tools/marrowid-%/.installed: | .venv/pyvenv.cfg $(UV)
	$(UV) pip install --quiet --python .venv --no-deps --target $(@D) marrowid==$*
	@touch $@

$(TYPESCRIPT):
	npm install --silent --prefix $(@D) --no-save --no-package-lock --no-audit --no-fund \
	  typescript@5.9.3 @types/node@20.19.25 undici-types@6.21.0
	@touch $@
