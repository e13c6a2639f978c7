PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check format bench

run: .venv/.run
	$(BIN)/convscope

test: .venv/.dev
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/pytest

check: .venv/.dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx biome ci --error-on-warnings .
	npx tsc

format: .venv/.dev node_modules
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	npx biome check --write .

bench: .venv/.bench
	$(BIN)/python -m benchmarks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "convscope needs Python 3.11 or later; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
