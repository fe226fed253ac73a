# The front door. CMake does the work; see README.md.
BUILD ?= build
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
BENCH_FLAGS ?=
FUZZ_SECONDS ?= 60
SUITES ?= trixie forky
CTEST = ctest --parallel $(JOBS) --output-on-failure --no-tests=error --test-dir

.PHONY: all configure demo bench bench-quick test test-sanitized test-cluster test-matrix fuzz-parsers lint install package clean

all: configure
	cmake --build "$(BUILD)" --parallel $(JOBS)

configure:
	cmake -S . -B "$(BUILD)" -G Ninja --log-level=WARNING $(CMAKE_FLAGS)

demo:
	scripts/install-packages build demo
	$(MAKE) all
	scripts/demo "$(BUILD)"

bench:
	scripts/install-packages build benchmark
	$(MAKE) all
	benchmarks/fuzzing/bench --build "$(BUILD)" $(BENCH_FLAGS)

bench-quick: override BENCH_FLAGS += --quick
bench-quick: bench

test:
	scripts/install-packages build demo package test
	$(MAKE) all CMAKE_FLAGS="$(CMAKE_FLAGS) -DADARARE_TESTS=ON"
	$(MAKE) test-sanitized
	$(CTEST) "$(BUILD)"

# AFL++'s clang compiles sanitized code in half of gcc's time.
test-sanitized:
	scripts/install-packages build test
	llvm=$$(PATH="$${AFL_PATH:+$$AFL_PATH:}$$PATH" AFL_QUIET=1 afl-clang-lto -dumpversion | cut -d. -f1); \
	command -v clang++-$$llvm >/dev/null && export CC=clang-$$llvm CXX=clang++-$$llvm LDFLAGS=-fuse-ld=lld; \
	$(MAKE) configure BUILD="$(BUILD)/sanitized" \
	  CMAKE_FLAGS="-DADARARE_TESTS=ON -DADARARE_SANITIZE=ON -DADARARE_PRECOMPILE=ON"
	cmake --build "$(BUILD)/sanitized" --parallel $(JOBS) --target unit_tests
	$(CTEST) "$(BUILD)/sanitized"

# `make test` has the short form. The long one waits for Slurm's own timers.
test-cluster:
	scripts/install-packages build test
	$(MAKE) all
	ADARARE_TEST_BUILD="$(BUILD)" ADARARE_TEST_CLUSTER=1 /usr/bin/python3 -B -m pytest -v tests/cluster

# Every suite has its turn, even after one has failed.
test-matrix:
	scripts/install-packages matrix
	failed=; for suite in $(SUITES); do \
	  scripts/in-debian-root "$(BUILD)/roots" $$suite make demo test JOBS=$(JOBS) || failed="$$failed $$suite"; \
	done; [ -z "$$failed" ] || { echo "Failed in:$$failed" >&2; exit 1; }

fuzz-parsers:
	scripts/install-packages build test
	$(MAKE) all CMAKE_FLAGS="$(CMAKE_FLAGS) -DADARARE_TESTS=ON"
	scripts/fuzz-parsers "$(BUILD)" $(FUZZ_SECONDS)

lint:
	scripts/install-packages build demo package test lint
	$(MAKE) configure CMAKE_FLAGS="$(CMAKE_FLAGS) -DADARARE_TESTS=ON"
	scripts/lint "$(BUILD)"

install: all
	DESTDIR="$(DESTDIR)" cmake --install "$(BUILD)" --prefix "$(PREFIX)"

package:
	scripts/install-packages build package
	$(MAKE) all
	cpack --config "$(BUILD)/CPackConfig.cmake" -B "$(BUILD)/package"

clean:
	rm -rf "$(BUILD)"
