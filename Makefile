PYTHON ?= python3
CORES ?= all

BIN := .venv/bin
RUN := $(BIN)/smilebench run --cores $(CORES)
PUBLISHED := results/published
PRESETS := fair suite embeddings unseen_classes
SNAPSHOT := table1.* controls.* times.* tuning.* scores.csv provenance.json run.yaml requirements.txt statistics figures
IN_PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
INSTALL := -m pip install --quiet --disable-pip-version-check

.PHONY: demo table fair suite multiclass embeddings unseen_classes theory smoke test lint newest oldest benchmark publish check-published hashes golden schema

demo: .venv/installed
	$(RUN) --preset demo --quiet rules host

table: .venv/installed
	$(RUN)

fair suite multiclass smoke: .venv/installed
	$(RUN) --preset $@

embeddings unseen_classes: .venv/installed-embeddings
	$(RUN) --preset $@

theory: .venv/installed
	$(RUN) theory

test: .venv/installed-dev
	$(BIN)/pytest $(IN_PARALLEL)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/snakefmt --check Snakefile workflow/rules examples
	$(BIN)/snakemake --lint

# The two ends of what pyproject.toml allows, each in a new environment in build/.
newest:
	rm -rf build/$@
ifeq ($(origin PYTHON),file)
	@command -v micromamba > /dev/null || { echo "Install micromamba, or name a Python: make newest PYTHON=python3.15"; exit 1; }
	micromamba create --yes --quiet --prefix $(CURDIR)/build/$@ --override-channels --channel conda-forge python pip
else
	$(PYTHON) -m venv build/$@
endif
	build/$@/bin/python $(INSTALL) --editable '.[dev]'
	$(TRY_ENVIRONMENT)

oldest:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 11) and "This needs Python 3.11; try: make oldest PYTHON=python3.11")'
	rm -rf build/$@
	$(PYTHON) -m venv build/$@
	build/$@/bin/python $(INSTALL) -r envs/oldest.txt --editable '.[dev]'
	$(TRY_ENVIRONMENT)

# A method that fails does not fail the demo, so its scores are searched.
define TRY_ENVIRONMENT
build/$@/bin/python --version
build/$@/bin/python -m pip list --disable-pip-version-check --format freeze
build/$@/bin/smilebench run --cores $(CORES) --preset demo --quiet rules host --config output_dir=build/$@/demo
! grep -E ',(failed|timeout),' build/$@/demo/scores.csv
build/$@/bin/pytest $(IN_PARALLEL) tests/learners tests/reporting
endef

# PENDIGITS may name UCI's pendigits.tra. Without it, peers.py generates data of that shape.
benchmark: .venv/installed-dev
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/tuning.py
	$(BIN)/python benchmarks/softmax.py
	$(BIN)/python benchmarks/rfm.py
	$(BIN)/python benchmarks/peers.py $(PENDIGITS)
	$(BIN)/python benchmarks/embeddings.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/memory.py
	$(BIN)/python benchmarks/cores.py

# The runs come first, so that the snapshot is of this code. Finished cells are not fitted again.
publish: table $(PRESETS) theory
	rm -rf $(PUBLISHED)
	mkdir -p $(addprefix $(PUBLISHED)/,$(PRESETS) theory)
	cd results && cp -R $(SNAPSHOT) reproduction.csv published
	for name in $(PRESETS); do (cd results/$$name && cp -R $(SNAPSHOT) ../published/$$name) || exit 1; done
	cd results/theory && cp *.csv *.png *.pdf provenance.json ../published/theory

# Fails if the snapshot is not of this code and config. The output folder is one that holds no stored results.
check-published: .venv/installed
	$(BIN)/smilebench plan --check --config reuse=$(PUBLISHED) output_dir=build/$@
	$(BIN)/python tools/check_theory.py $(PUBLISHED)/theory
	for name in $(PRESETS); do \
		$(BIN)/smilebench plan --check --preset $$name --config reuse=$(PUBLISHED)/$$name output_dir=build/$@ || exit 1; \
	done

# After any edit to the package. See docs/development.md.
hashes: .venv/installed
	$(BIN)/python tools/hashes.py

# Record the golden cases that have no record under the present versions and settings. None is overwritten.
golden: .venv/installed-dev
	PYTHONPATH=tests $(BIN)/python -m golden.records

schema: .venv/installed
	$(BIN)/python tools/schema.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "smilebench needs Python 3.11 or newer; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: envs/requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) -r envs/requirements.txt
	$(BIN)/python $(INSTALL) --no-deps --editable .
	touch $@

.venv/installed-embeddings: .venv/installed
	$(BIN)/python $(INSTALL) -r envs/requirements.txt --editable '.[embeddings]'
	touch $@

.venv/installed-dev: envs/requirements-dev.txt .venv/installed
	$(BIN)/python $(INSTALL) -r envs/requirements-dev.txt
	touch $@
