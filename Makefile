# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: planet studio test lint lint-pages docs

planet: .venv/base
	$(BIN)/worldgen generate --seed 11 --force -o outputs/planet

studio: .venv/serve
	$(BIN)/worldgen studio

# Many tests start a process, which should find bytecode. Idle BLAS threads would spin on the cores.
test: .venv/dev
	$(BIN)/python -m compileall -q worldgen
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-pages: node_modules
	npm run --silent lint

node_modules: package.json
	npm install --silent --no-audit --no-fund --no-package-lock
	touch $@

# Writes the manual to site/.
docs: .venv/dev
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

.venv/base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/serve: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[serve]"
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
