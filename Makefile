# Every target sets up what it needs. Only test-r, fixtures and benchmark need R.

PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
VENV ?= .venv
BIN := $(VENV)/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: paper test test-r lint schema benchmark pango

paper: $(VENV)/.installed pango
	$(BIN)/statreport build examples/abalone

test: $(VENV)/.installed-dev pango
	$(BIN)/pytest -n auto

test-r: $(VENV)/.installed-dev pango
	$(BIN)/pytest -m live_r -rP

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

schema: $(VENV)/.installed
	$(BIN)/statreport schema > docs/report.schema.json

benchmark: $(VENV)/.installed-dev pango
	$(BIN)/python -m benchmarks $(if $(PEER),--peer $(PEER))

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "statreport needs Python 3.11 or later." >&2; exit 1; }
	@# Debian and Ubuntu ship venv apart from Python.
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || \
		{ $(SUDO) apt-get update && $(SUDO) apt-get install -y $(notdir $(PYTHON))-venv; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[all]'
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

pango: | $(VENV)/.installed
	@$(BIN)/python -c 'import weasyprint' >/dev/null 2>&1 || { \
	echo "Installing Pango, which lays out the PDF's text."; \
	if command -v apt-get >/dev/null; then \
		$(SUDO) apt-get update && $(SUDO) apt-get install -y libpango-1.0-0 libpangoft2-1.0-0; \
	elif command -v dnf >/dev/null; then $(SUDO) dnf install -y pango; \
	elif command -v pacman >/dev/null; then $(SUDO) pacman -S --needed --noconfirm pango; \
	elif command -v zypper >/dev/null; then $(SUDO) zypper install -y libpango-1_0-0; \
	elif command -v apk >/dev/null; then $(SUDO) apk add pango; \
	elif command -v brew >/dev/null; then brew install pango; \
	else echo "No known package manager. Install Pango, then run make again." >&2; exit 1; fi; }
