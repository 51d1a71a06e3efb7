PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: bench demo generate check-generated test unit lint mutants

demo: $(INSTALLED)
	$(BIN)/rayreconcile dev --until-jobs-finish -f config/samples/rayjob.yaml

# Three processes, so that servers do not outlive their tests, nor their threads meet a virtual clock.
test: $(INSTALLED)
	$(BIN)/pytest tests/unit tests/model
	$(BIN)/pytest tests/envtest tests/test_manual.py
	$(BIN)/pytest tests/ray

unit: $(INSTALLED)
	$(BIN)/pytest tests/unit

mutants: $(INSTALLED)
	$(BIN)/python -m tests.mutants $(MUTANTS)

bench: $(INSTALLED)
	$(BIN)/python -m tests.bench $(BENCH)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy docs/examples/workbench.py docs/examples/sweep.py
	$(BIN)/lint-imports

generate: $(INSTALLED)
	$(BIN)/python -m rayreconcile.crds.generate .

check-generated: $(INSTALLED)
	$(BIN)/python -m rayreconcile.crds.generate --check .

$(INSTALLED): pyproject.toml constraints.txt
	@echo "Installing rayreconcile, Ray and the test tools into .venv"
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --constraint constraints.txt --group checks --editable '.[dev,grpc,testing]'
	touch $@
