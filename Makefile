PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# Installs into the environment $(1). With UV set to that program, it is several times quicker.
install = $(if $(UV),$(UV) pip install --python $(1)/bin/python,$(1)/bin/pip install) --quiet
export NRITYAM_HARNESSES ?= $(abspath $(VENV))/harnesses

STYLES = $(wildcard static/css/*.css)
SCRIPTS = $(wildcard static/js/*.js static/js/*/*.js)
FORMAT_CSS = $(BIN)/css-beautify --indent-size 2 --end-with-newline --preserve-newlines \
	--space-around-combinator --disable-selector-separator-newline
FORMAT_JS = $(BIN)/js-beautify --indent-size 2 --end-with-newline --brace-style collapse,preserve-inline

.PHONY: run test test-quick test-models lint format bench harnesses constraints

run: $(VENV)/.installed
	$(BIN)/nrityam serve --demo $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

test-quick: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile --ignore-glob '*_sequences.py' tests/checks tests/annotation tests/review $(ARGS)

test-models: $(VENV)/.installed-models
	$(BIN)/pytest -m models $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check templates
	@for file in $(STYLES); do $(FORMAT_CSS) $$file | diff -u $$file - || exit 1; done
	@for file in $(SCRIPTS); do $(FORMAT_JS) $$file | diff -u $$file - || exit 1; done
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

format: $(VENV)/.installed-dev
	$(BIN)/ruff format .
	$(BIN)/djangofmt templates
	$(FORMAT_CSS) --replace $(STYLES)
	$(FORMAT_JS) --replace $(SCRIPTS)

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# The tools that read a release. Without them, their tests skip.
harnesses: $(NRITYAM_HARNESSES)/.installed

$(NRITYAM_HARNESSES)/.installed: pyproject.toml constraints-harnesses.txt | $(BIN)/python
	$(PYTHON) -m venv $(@D)
	$(PYTHON) -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["harnesses"], sep="\n")' \
		> $(@D)/requirements.txt
	$(call install,$(@D)) --no-compile --constraint constraints-harnesses.txt --requirement $(@D)/requirements.txt
	touch $@

# Pins what is installed. Only names and versions are written, never an address.
constraints:
	$(BIN)/pip list --format=freeze --exclude-editable --exclude pip --exclude setuptools --exclude uv \
		| sed 's/+.*//' > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(call install,$(VENV)) --constraint constraints.txt --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(call install,$(VENV)) --constraint constraints.txt --editable ".[dev]"
	touch $@ $(VENV)/.installed

$(VENV)/.installed-models: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --no-compile torch==2.13.0 "setuptools>=77"
	@# The pins as they stand, unresolved: lm-eval's table printer, which no test uses, asks for an older chardet.
	$(call install,$(VENV)) --no-compile --no-deps --requirement constraints.txt
	$(call install,$(VENV)) --no-compile --constraint constraints.txt --editable ".[local]"
	touch $@
