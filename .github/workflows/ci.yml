name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          # The last is the default. The first is the newest in pyproject.toml, for the wheel.
          python-version: |
            3.15
            3.11
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Keep the encoders between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: encoders-${{ hashFiles('entcoref/pretrained/*/config.json') }}
      - run: bash .ci/run
