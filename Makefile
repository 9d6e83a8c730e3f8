# Every target sets up .venv by itself. `. .venv/bin/activate` enters it.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.txt

.PHONY: reproduce check test crosscheck designs fuzz bench notebooks refresh lab

# Compute everything, write data/ and figures/, print the scorecard.
reproduce: .venv/run.stamp
	$(BIN)/python -m reproduce all

# Compute everything, and fail if data/ differs.
check: .venv/run.stamp
	$(BIN)/python -m reproduce all --check

test: .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal

# Check exported programs with others' assemblers and emulators, building those that are missing.
crosscheck: .venv/test.stamp
	CROSSCHECK=build $(BIN)/python -m pytest tests/crosscheck tests/designs tests/models/test_vectors_compiled.py

# Install and build the RISC-V designs. From then on, `make test` checks the models against them.
designs: .venv/test.stamp
	$(INSTALL) --editable '.[designs]'
	$(BIN)/python tests/designs/designs.py

# Compare 5,000 random ciphers on random machines with plain integers. FUZZ="--replay 7" shows one.
fuzz: .venv/test.stamp
	cd tests && ../$(BIN)/python -m fuzz $(FUZZ)

bench: .venv/test.stamp
	$(BIN)/python -m benchmarks

# Run the notebooks and render them in html/.
notebooks: .venv/run.stamp
	$(BIN)/python -m reproduce notebooks

# Bring all that is committed up to date: results, the README's scorecard, the notebooks' outputs.
refresh: reproduce
	$(BIN)/python docs/scorecard.py
	$(BIN)/python -m reproduce notebooks --refresh

# The whole checkout is served, so that the notebooks' links to docs/ and data/ work.
lab: .venv/run.stamp
	$(BIN)/jupyter lab --ServerApp.root_dir=. notebooks/index.ipynb

.venv/run.stamp: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/test.stamp: .venv/run.stamp
	$(INSTALL) --editable '.[test]'
	touch $@
