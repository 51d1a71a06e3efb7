PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# Without cached bytecode, every process that a test starts would compile the source again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest
# More than there are cores, because most of these tests mostly wait.
WORKERS ?= 6
VERSION := $(shell sed -n 's/^version = "\(.*\)"$$/\1/p' pyproject.toml)
# The image's name, without a tag. BUILDER is docker, podman or buildah.
IMAGE ?= rayreconcile
BUILDER ?= docker
DIST ?= dist
PROGRAM = "$$($(BIN)/python -c 'from rayreconcile.control_plane.programs import program; print(program("$(1)"))')"

.PHONY: bench demo dist image generate check-generated test test-in-turn test-offline unit lint mutants

demo: $(INSTALLED)
	$(BIN)/rayreconcile dev --until-jobs-finish -f config/samples/rayjob.yaml

# Each pytest is a process of its own, so that servers do not outlive their tests, nor their threads meet a
# virtual clock. One control plane runs at a time. Tests without one use the core that it leaves idle.
test: $(INSTALLED)
	$(PYTEST) tests/envtest -m side_by_side --numprocesses=$(WORKERS) --maxschedchunk=1
	@$(MAKE) --no-print-directory --jobs=2 --output-sync=line test-in-turn test-offline

test-in-turn: $(INSTALLED)
	$(PYTEST) tests/envtest tests/ray tests/test_manual.py -m alone
	$(PYTEST) tests/ray -m side_by_side --numprocesses=2 --dist=loadgroup

test-offline: $(INSTALLED)
	$(PYTEST) tests/unit tests/model
	$(PYTEST) tests/envtest tests/ray tests/test_manual.py -m 'not side_by_side and not alone'

unit: $(INSTALLED)
	$(PYTEST) tests/unit

mutants: $(INSTALLED)
	$(BIN)/pytest -q tests/mutants
	$(BIN)/python -m tests.mutants $(MUTANTS)

bench: $(INSTALLED)
	$(BIN)/python -m tests.bench $(BENCH)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy docs/examples/workbench.py docs/examples/sweep.py
	$(BIN)/lint-imports

image:
	$(BUILDER) build $(BUILD_FLAGS) --tag $(IMAGE):$(VERSION) .

dist: check-generated
	$(BIN)/uv build --quiet --out-dir "$(DIST)"
	$(call PROGRAM,helm) package config/helm --destination "$(DIST)"
	$(call PROGRAM,kustomize) build config/default --output "$(DIST)/install.yaml"
	sed -e '1i\' -e '# To delete these objects is to delete every Ray resource. Delete those of remove.yaml instead.' \
		-e 's|image: rayreconcile:|image: $(IMAGE):|' "$(DIST)/install.yaml" > "$(DIST)/install.new"
	mv "$(DIST)/install.new" "$(DIST)/install.yaml"
	$(call PROGRAM,kustomize) build config/remove --output "$(DIST)/remove.yaml"

generate: $(INSTALLED)
	$(BIN)/python -m rayreconcile.cli.generate .

check-generated: $(INSTALLED)
	$(BIN)/python -m rayreconcile.cli.generate --check .

$(INSTALLED): pyproject.toml constraints.txt
	@echo "Installing rayreconcile, Ray and the test tools into .venv"
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --constraint constraints.txt --group checks --editable '.[dev,grpc,testing]'
	touch $@
