PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test lint reference constraints

run: .venv/.demo
	$(BIN)/turnkeeper run --or-demo

demo: .venv/.demo
	$(BIN)/turnkeeper demo

# Without bytecode, every process that a test starts would compile the bot again.
test: .venv/.dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/.dev
	$(BIN)/python -m tools.reference

# Pins are frozen on the oldest Python that we support, so that they install on all of them.
# Lines with a marker are for other Pythons, and are kept as they are.
constraints:
	rm -rf .venv/freeze && python3.11 -m venv .venv/freeze
	.venv/freeze/bin/pip install --quiet --editable '.[dev,bench]'
	{ .venv/freeze/bin/pip freeze --exclude-editable; grep ';' constraints.txt; } > .venv/freeze/pins
	mv .venv/freeze/pins constraints.txt
	rm -rf .venv/freeze

# A stamp for each extra, so that it is installed once and again when the pins change.
.venv/.%: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Turnkeeper needs Python 3.11 or newer. Name one with: make PYTHON=python3.11")'
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	@touch $@
