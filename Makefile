PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test lint data benchmarks

run: .venv/installed
	$(BIN)/ncrt app $(ARGS)

test: lint .venv/oidc
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

data: .venv/installed
	$(BIN)/python -m ncrt_core.samples

benchmarks: .venv/installed-for-tests data
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt constraints.txt | $(BIN)/python
	@echo "Installing into .venv; the first time takes a few minutes."
	$(INSTALL) .
	touch $@

.venv/installed-for-tests: .venv/installed requirements-test.txt
	$(INSTALL) ".[test]"
	touch $@

# An OpenID provider for the sign-in tests, which are skipped where there is no Node.js.
.venv/oidc: | $(BIN)/python
	-npm install --silent --prefix $@ oidc-provider@8.8.1
