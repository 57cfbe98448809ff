# The first supported Python on PATH, or else one that uv fetches.
SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))
PYTHON ?= $(or \
	$(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
		$$name -c '$(SUPPORTED)' 2>/dev/null && echo $$name && break; done), \
	$(shell command -v uv >/dev/null && echo uv run --no-project --python 3.14 python), \
	$(error scrape-assets needs Python 3.11 to 3.14. Install one, or install uv, which fetches one))
BIN := .venv/bin
USABLE := .venv/.usable
INSTALLED := .venv/.installed
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: demo test test-slow test-browser test-cluster test-oldest lint install lock marts docs dashboard

demo: $(USABLE)
	$(BIN)/scrape-assets demo

# Coverage is slow, so it is measured in CI, or with `make test test-slow CI=true`.
test: lint
	$(PYTEST) -m "not browser and not slow" $(if $(CI),--cov --cov-fail-under=0 --cov-report=)
	@echo "Not run: make test-slow, make test-browser and make test-cluster."

test-slow: $(INSTALLED)
	$(PYTEST) -m "slow and not browser" $(if $(CI),--cov --cov-append)

# Needs `chromium` on PATH.
test-browser: $(INSTALLED)
	$(PYTEST) -m browser

# Needs PostgreSQL, redis-server, SeaweedFS's `weed`, etcd and kube-apiserver, which it starts.
test-cluster: export COVERAGE_RCFILE := $(CURDIR)/scrape_assets_tests/cluster/coverage.ini
test-cluster: export COVERAGE_FILE := $(CURDIR)/.venv/.coverage-cluster
test-cluster: $(INSTALLED)
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest --timeout 600 scrape_assets_tests/cluster
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report

# Every direct dependency at its lower bound. Needs uv.
test-oldest:
	uv venv --quiet --clear --python 3.11 .venv-oldest
	uv pip install --quiet --python .venv-oldest --resolution lowest-direct --compile-bytecode --editable '.[dev]'
	$(subst $(BIN),.venv-oldest/bin,$(PYTEST)) -m "not browser and not slow"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

install: $(INSTALLED)

# Without bytecode, start-up takes twice as long. Some packages ship templates that do not compile.
COMPILE := $(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib scrape_assets || true

# Only what users need.
$(USABLE): pyproject.toml requirements.lock hatch_build.py
	$(BIN)/python -c '$(SUPPORTED)' 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m ensurepip >/dev/null
	$(BIN)/python -m pip install --quiet --no-compile --constraint requirements.lock --editable .
	$(COMPILE)
	touch $@

$(INSTALLED): $(USABLE)
	$(BIN)/python -m pip install --quiet --no-compile --no-deps --requirement requirements.lock
	$(COMPILE)
	touch $@

lock:
	uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

marts: $(INSTALLED)
	$(BIN)/python -m scrape_assets.orchestration.dbt_project

docs: $(INSTALLED)
	$(BIN)/python -m scrape_assets_tests.table_reference

dashboard: $(INSTALLED) dashboard/node_modules/.package-lock.json
	cd dashboard && npm run --silent types && npm run --silent check && npm run --silent build

dashboard/node_modules/.package-lock.json: dashboard/package.json dashboard/package-lock.json
	cd dashboard && npm ci
