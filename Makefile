# A thin front for CMake. A target lists the package groups that it needs (tools/setup/packages.txt)
# as needs-GROUP, and the missing ones are installed first unless NO_INSTALL=1.

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CMAKE_ARGS ?=
CTEST_ARGS ?=
ARGS ?=
FUZZ_SECONDS ?= 120
BENCH_ROUNDS ?= 7
SOAK_TASKS ?= 10000000
ONLY ?=
OTHER_JDK ?=

# CMake reads this only for a new folder, so one that you configured yourself keeps its generator.
export CMAKE_GENERATOR ?= $(if $(shell command -v ninja),Ninja,Unix Makefiles)

POOLPROBE = $(BUILD)/bin/poolprobe
DOCUMENTED = shutdown exceptions caller_runs discard_oldest keep_alive admission
PROBES = poolprobe poolprobe-juc poolprobe-varied $(DOCUMENTED:%=probe-%)
SOURCES = $(wildcard $(shell git ls-files --cached --others --exclude-standard '*.[ch]pp' '*.[ch]' '*.java'))

# $(call build,TARGETS[,CMAKE OPTIONS[,FOLDER]])
define build
@cmake -S . -B $(or $3,$(BUILD)) --log-level=WARNING -DPOOLPROBE_TESTS=OFF $2 $(CMAKE_ARGS) >/dev/null
@cmake --build $(or $3,$(BUILD)) --parallel $(JOBS) --target $1
endef

.NOTPARALLEL:
.PHONY: all probes test transcript docs package fuzz-loader format check-format clean
.PHONY: install explore mutants soak coverage bench matrix portability alone api load-on-jdk

all: needs-build
	$(call build,all)

probes: needs-build
	$(call build,$(PROBES))
	@$(POOLPROBE) check --results $(BUILD)/results $(ARGS)

test: needs-build needs-jdk needs-package needs-test
	$(call build,all,-DPOOLPROBE_TESTS=ON)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_ARGS)

transcript: needs-build
	$(call build,$(PROBES)) >&2
	@$(POOLPROBE) transcript

# $(call generate,PAGE,ARGUMENTS): a failed command leaves the page as it was.
generate = $(POOLPROBE) $2 >$(BUILD)/page.tmp && mv $(BUILD)/page.tmp $1

docs: needs-build
	$(call build,poolprobe poolprobe-load)
	$(call generate,docs/scenario.schema.json,schema)
	$(call generate,docs/load.schema.json,load --schema)
	$(call generate,docs/scenario-reference.md,reference)
	$(call generate,docs/behaviours.md,list --markdown)
	$(call generate,probes/traits.json,traits)

# The library's reference, from its headers. Any warning, such as an undocumented name, fails it.
api: needs-api
	@rm -rf $(BUILD)/api && mkdir -p $(BUILD)/api
	@cd executor && JUC_API_DIR=$(abspath $(BUILD)/api) doxygen Doxyfile
	@echo $(BUILD)/api/index.html

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

package: needs-build needs-package
	$(call build,package)

FUZZ = $(BUILD)/fuzz-loader
FUZZ_OPTIONS = -DCMAKE_CXX_COMPILER=clang++-19 -DPOOLPROBE_SANITIZE=fuzzer-no-link,address,undefined

fuzz-loader: needs-build needs-fuzzer
	$(call build,loader_fuzzer,$(FUZZ_OPTIONS),$(FUZZ))
	mkdir -p $(FUZZ)/corpus
	$(FUZZ)/bin/loader_fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=5 -artifact_prefix=$(FUZZ)/ \
	  $(FUZZ)/corpus probes/scenarios

explore: needs-build
	$(call build,poolprobe poolprobe-explore)
	$(POOLPROBE) explore probes/races --preemptions 3 --brief
	$(POOLPROBE) explore probes/scenarios --max-schedules 100000 --brief

load-on-jdk: needs-build needs-jdk
	$(call build,poolprobe poolprobe-load)
	@tools/load/compare-with-jdk.sh $(POOLPROBE)

mutants: needs-build needs-jdk needs-test needs-mutants
	$(call build,mutants,-DPOOLPROBE_TESTS=ON)
	@python3 -B tools/mutants/main.py $(BUILD) $(ARGS)

soak: needs-build
	$(call build,poolprobe-soak)
	$(BUILD)/bin/poolprobe-soak $(SOAK_TASKS) 1
	$(BUILD)/bin/poolprobe-soak $(SOAK_TASKS) 2 --scarce-threads
	$(call build,poolprobe-soak,-DPOOLPROBE_SANITIZE=thread,$(BUILD)/soak-thread)
	$(BUILD)/soak-thread/bin/poolprobe-soak $(SOAK_TASKS) 3

COVERAGE = $(BUILD)/coverage
COVERAGE_OPTIONS = -DPOOLPROBE_TESTS=ON -DCMAKE_BUILD_TYPE=Coverage \
  -DCMAKE_CXX_FLAGS='--coverage -fprofile-update=atomic'

coverage: needs-build needs-jdk needs-test needs-coverage
	$(call build,$(PROBES) juc_tests,$(COVERAGE_OPTIONS),$(COVERAGE))
	find $(COVERAGE) -name '*.gcda' -delete
	$(COVERAGE)/tests/juc_tests --gtest_brief=1
	$(COVERAGE)/bin/poolprobe check --timeout 60 | tail -n 1
	gcovr --filter executor/src --filter executor/include --exclude-throw-branches \
	  --exclude-unreachable-branches --print-summary $(COVERAGE)/executor $(COVERAGE)/probes/cpp/adapters

bench: needs-build needs-jdk needs-bench
	$(call build,$(PROBES) bench)
	@tools/setup/build-folly.sh $(BUILD) bench-folly
	@$(BUILD)/bin/poolprobe-bench $(BUILD) $(BENCH_ROUNDS) $(ONLY)

matrix: needs-build needs-jdk needs-matrix
	$(call build,$(PROBES) poolprobe-asio poolprobe-example poolprobe_c) >&2
	@tools/setup/build-folly.sh $(BUILD) poolprobe-folly >&2
	@tools/matrix.sh $(BUILD) $(OTHER_JDK)

portability: needs-build needs-test needs-ports
	@tools/portability.sh $(BUILD)/portability $(ONLY)

# Every file on its own, which shows a missing include and gives clangd (see .clangd) its database.
alone: needs-build needs-test
	$(call build,all,-DPOOLPROBE_UNITY=OFF -DPOOLPROBE_TESTS=ON -DCMAKE_BUILD_TYPE=Alone,$(BUILD)/alone)

format: needs-format
	@clang-format-19 -i $(SOURCES)

check-format: needs-format
	@clang-format-19 --dry-run --Werror $(SOURCES)

clean:
	rm -rf $(BUILD)

needs-%:
	@tools/setup/install-packages.sh $* >&2
