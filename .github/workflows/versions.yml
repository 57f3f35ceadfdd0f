name: Newest and oldest versions

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  versions:
    name: ${{ matrix.target }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: newest, python: "3.x"}
          - {target: oldest, python: "3.11"}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - name: Install LaTeX, for the test of table1.tex
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends texlive-latex-recommended
      - run: make ${{ matrix.target }} PYTHON=python
