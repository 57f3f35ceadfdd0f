name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: envs/requirements*.txt
      - name: Install LaTeX, for the test of table1.tex
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends texlive-latex-recommended
      - run: bash .ci/run

  python-api:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # On these systems, PyTorch's default build has no CUDA.
      - run: python -m pip install --editable . pytest hypothesis pyarrow torch==2.13.0
      - run: python -m pytest tests/api/test_notebook.py tests/api/test_model.py tests/learners/test_estimator_api.py tests/evaluation/test_pytorch.py -k "not posix"
