PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
FRONT_END := scripts/front_end
NODE_TOOLS := $(FRONT_END)/node_modules/.installed
APP := serving/factwright_serving/viewer/static/app

.PHONY: demo test test-slow lint lint-scripts bundle install pipeline

demo: $(INSTALLED)
	rm -rf runs/demo
	$(BIN)/factwright run examples/claims.csv --corpus examples/corpus.jsonl --out runs/demo --show

# Most tests use one core, so two workers with one compute thread each take little more than half as long.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

test-slow: $(INSTALLED)
	$(BIN)/pytest -q -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a change to the web app's scripts. This and `lint-scripts` need Node.
bundle: $(NODE_TOOLS)
	node $(FRONT_END)/bundle.js

# Scripts that are older than these checks have no `@ts-check`.
lint-scripts: $(NODE_TOOLS)
	$(FRONT_END)/node_modules/.bin/oxlint --deny-warnings $(FRONT_END)/bundle.js $$(grep -rl '^// @ts-check' $(APP))
	$(FRONT_END)/node_modules/.bin/tsc --project $(FRONT_END)
	node $(FRONT_END)/bundle.js --check

# After a change to a prompt, a loop or a rule: raises the pipeline's version, and records its sample runs.
pipeline: $(INSTALLED)
	$(BIN)/python -m scripts.new_pipeline

install: $(INSTALLED)

# pip installs torch, because it honours a configured CPU build; uv installs the rest, because it is quick.
# Where Python may not write bytecode, every actor would otherwise compile its libraries as it starts.
$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Factwright needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt uv torch
	UV_SYSTEM_CERTS=1 $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt -e '.[dev]'
	touch $@

# A lock file would name the registry, so none is made.
$(NODE_TOOLS): $(FRONT_END)/package.json
	npm install --silent --no-package-lock --no-audit --no-fund --prefix $(FRONT_END)
	touch $@
