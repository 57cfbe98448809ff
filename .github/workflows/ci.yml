name: CI

on:
  push:
    branches: [main]
  pull_request:
  # Advisories appear while the lock file stands still.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    # Debian, whose packages .ci/run installs; Ubuntu has Chromium only as a snap.
    container:
      image: python:${{ matrix.python }}-bookworm
      # Reaps the processes that the tests kill.
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # .ci/run installs an S3 server and Kubernetes with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  smoke:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 25
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install .
      - run: python scrape_assets_tests/platforms/smoke.py

  oldest:
    runs-on: ubuntu-latest
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: pipx install uv
      # Outside CI, the few tests that need Chromium or LibreOffice are skipped.
      - run: env -u CI make test-oldest

  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Python dependencies
        run: pipx run pip-audit --strict --disable-pip --no-deps --requirement requirements.lock
      - name: What the dashboard ships
        if: ${{ !cancelled() }}
        working-directory: dashboard
        run: npm audit --omit=dev
