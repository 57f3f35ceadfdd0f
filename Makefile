PYTHON ?= python3
CORES ?= all

BIN := .venv/bin
RUN := $(BIN)/smilebench run --cores $(CORES)
PUBLISHED := results/published

.PHONY: demo table fair theory smoke test lint benchmark publish

demo: .venv/installed
	$(RUN) --preset demo --quiet rules host

table: .venv/installed
	$(RUN)

fair smoke: .venv/installed
	$(RUN) --preset $@

theory: .venv/installed
	$(RUN) theory

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules examples
	$(BIN)/snakemake --lint

benchmark: .venv/installed
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/memory.py
	$(BIN)/python benchmarks/cores.py

# The three runs come first, so that the snapshot is of this code. Finished cells are not fitted again.
publish: table fair theory
	rm -rf $(PUBLISHED)
	mkdir -p $(PUBLISHED)/fair $(PUBLISHED)/theory
	cd results && cp -R table1.* controls.* scores.csv provenance.json reproduction.csv statistics figures published
	cd results/fair && cp -R table1.* controls.* scores.csv provenance.json statistics figures ../published/fair
	cd results/theory && cp *.csv *.png provenance.json ../published/theory

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "smilebench needs Python 3.11 or newer; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: envs/requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r envs/requirements.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --editable .
	touch $@

.venv/installed-dev: envs/requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r envs/requirements-dev.txt
	touch $@
