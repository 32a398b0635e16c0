#!/usr/bin/env bash
# Each wrong use of a stage must give one compile error, of a few lines, that names the mistake.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"

# refused WORDS EXPRESSION
refused() {
  printf '#include <juc/juc.hpp>\nvoid use(juc::CompletableFuture<int> f) { %s; }\n' "$2" >wrong.cpp
  g++ -std=c++20 -fsyntax-only -fno-diagnostics-show-caret -I"$SOURCE_DIR/executor/include" \
    wrong.cpp 2>errors.txt || true
  if [[ $(grep -c 'error:' errors.txt) != 1 || $(wc -l <errors.txt) -gt 10 ]] ||
    ! grep -q "juc: .*$1" errors.txt; then
    echo "for $2:" >&2
    cat errors.txt >&2
    exit 1
  fi
}

refused "take the stage's value" 'f.then_apply([](std::string s) { return s; })'
refused "use then_apply" 'f.then_compose([](int n) { return n; })'
refused "values of both" 'f.then_combine_async(f, [](int n) { return n; })'
refused "const T\* value" 'f.handle([](int n, std::exception_ptr) { return n; })'
refused "return the stage's type" 'f.exceptionally([](std::exception_ptr) { return "text"; })'
refused "no arguments" 'juc::supply_async([](int n) { return n; })'
refused "convert to the stage's type" 'f.complete("text")'
