BIN := .venv/bin
PYTHON ?= $(if $(realpath $(BIN)/python),$(BIN)/python,python3)
# Named by Python's version, so that another PYTHON gets a new environment.
INSTALLED := .venv/installed-$(shell $(PYTHON) -c 'import sys; print(sys.version_info[1])')
TOOLS := $(INSTALLED)-tools
# More than two cores' worth, since browser tests mostly wait for videos to play.
TEST_PROCESSES ?= 3
# macOS has make 3.81, which lacks it.
OUTPUT_SYNC := $(if $(filter output-sync,$(.FEATURES)),--output-sync)

# Passed through the environment, so that the shell never reads a folder's name as code.
override FOOTAGE := $(value FOOTAGE)
export FOOTAGE

.PHONY: run demo tools check quick-tests test lint bench lock

run: $(INSTALLED)
	@exec $(BIN)/storyreel serve $${FOOTAGE:+"$$FOOTAGE"} $(if $(PORT),--port $(PORT))

demo: $(INSTALLED)
	@$(BIN)/storyreel demo
	@$(MAKE) --no-print-directory run

# No model can be found or fetched, so a test that needs one fails here unless it is marked.
check: $(TOOLS)
	@$(MAKE) --no-print-directory --jobs 2 $(OUTPUT_SYNC) lint quick-tests

quick-tests: $(TOOLS)
	OMP_NUM_THREADS=1 HF_HUB_OFFLINE=1 HF_HUB_CACHE=.venv/no-models \
		$(BIN)/pytest --quiet --numprocesses 2 -m "not (browser or model or slow)"

test: $(TOOLS)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(TEST_PROCESSES)

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# All the benchmarks, or those named: make bench ONLY="shots pages"
bench: $(TOOLS)
	@$(BIN)/python -m benchmarks $(ONLY)

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) install.py .venv --editable .
	@touch $@

tools: $(TOOLS)

$(TOOLS): pyproject.toml requirements.lock
	@$(PYTHON) install.py .venv --editable '.[test,lint]'
	@touch $(INSTALLED) $@

# Keeps the versions that are locked, but for those named: make lock UPGRADE="django pillow"
lock:
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --all-extras --quiet \
		--no-header --no-annotate --output-file requirements.lock $(UPGRADE:%=--upgrade-package %)
