PYTHON ?= python3
BIN := .venv/bin

.PHONY: preflight install demo test quick lint bench soak messages classifier

# The Python of an existing .venv is the one that runs. PYTHON counts if it is named, or has yet to make one.
IN_VENV = $(wildcard $(BIN)/python)
PYTHONS = $(if $(and $(IN_VENV),$(filter file,$(origin PYTHON))),,$(PYTHON)) $(IN_VENV)
problem_with = $(shell $(1) -I bot/cli/preflight.py 2>/dev/null \
	|| echo 'CareRelay needs Python 3.11, 3.12 or 3.13, and $(1) is missing or far older. Name one with PYTHON=')
stop_if = $(if $(1),$(error $(1)))

install: .venv/installed

# Stops in one line, before anything is downloaded, if this machine will not do.
preflight:
	@:$(foreach python,$(PYTHONS),$(call stop_if,$(call problem_with,$(python))))

demo: .venv/installed
	$(BIN)/carerelay demo

test: lint
	tests/install-programs
	$(BIN)/pytest -ra

# Lint and the fast tests.
quick: lint
	$(BIN)/pytest -q -m "not slow"

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA holds the public question sets, which are not shipped. See docs/benchmarks.md.
DATA ?= ../shared/data
bench: .venv/installed
	$(BIN)/python -m benchmarks $(DATA)

soak: .venv/installed
	$(BIN)/python -m benchmarks.soak $(DATA)

# After changing the corpus, the classifier's features or its encoders. See docs/engines/screening.md.
classifier: .venv/installed
	$(BIN)/python -m engines.screening.training $(DATA)

# After changing a message: brings the template and every translation up to date.
messages: .venv/installed
	$(BIN)/python -m bot.locales.update

.venv/installed: pyproject.toml requirements.txt | preflight
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	deploy/install-cpu-torch $(BIN)/pip
	$(BIN)/pip install --requirement requirements.txt --editable .
	touch $@

.venv/installed-for-tests: .venv/installed requirements-test.txt
	$(BIN)/pip install --requirement requirements-test.txt
	touch $@
