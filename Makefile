PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test quick lint bench soak messages classifier

install: .venv/installed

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

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement requirements.txt --editable .
	touch $@

.venv/installed-for-tests: .venv/installed requirements-test.txt
	$(BIN)/pip install --requirement requirements-test.txt
	touch $@
