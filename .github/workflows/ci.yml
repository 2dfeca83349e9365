name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  SVM_COURSE_OFFLINE: "1"

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  colab:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install -e .
      - run: bash .ci/colab python

  student:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install -e ".[test]"
      - run: svm-course start "$RUNNER_TEMP/work" --no-lab
      - run: svm-course check solutions/02_naive_loop/02_naive_loop.ipynb
      - run: python -m pytest -n auto tests/checking tests/lessons tests/references tests/data tests/models tests/features tests/playground
        env:
          GALLERY_SEEDS: "5"
