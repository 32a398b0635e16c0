# shellcheck shell=bash
# Shared by the test scripts. Each runs in a scratch folder outside the checkout.
# CTest sets SOURCE_DIR, BUILD_DIR, SKIPPED and PREFIX, where the unpacked .deb lies.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...: the command exits so, and a line of its output matches.
expect() {
  local wanted=$1 pattern=$2 status=0 output
  shift 2
  output=$("$@" 2>&1) || status=$?
  if [[ $status != "$wanted" ]] || ! grep -qE -- "$pattern" <<<"$output"; then
    fail "$*: wanted status $wanted and /$pattern/, got status $status and:"$'\n'"$output"
  fi
}

# note_skipped WHAT WHY
note_skipped() { echo "SKIPPED $1: $2" >>"$SKIPPED"; }

has_jdk17() {
  [[ $("$BUILD_DIR/bin/poolprobe" capture --verify shutdown/now 2>&1) != *"found no JDK 17"* ]]
}

# Ends the test as skipped, unless there is a JDK 17.
needs_jdk17() {
  has_jdk17 && return
  note_skipped "$1" "it needs a JDK 17"
  exit 77
}

# The library is also built with clang, where there is one that is new enough.
clang='clang++-19'
choose_clang() {
  command -v "$clang" >/dev/null && return
  note_skipped "clang in $1" "there is no $clang, so g++ stands in"
  clang=g++
}

pkg_config_folder() { find "$1" -type d -name pkgconfig; }

# Runs a command, and shows its output only if it fails.
quietly() { expect 0 '' "$@"; }

# Every entry under a folder, with its size and the time of its last change.
snapshot() { find "$1" -printf '%P %s %C@\n' | sort; }

# configure_bare SOURCE BUILD OPTION...: as on a machine that has nothing but a compiler.
configure_bare() {
  quietly cmake -S "$1" -B "$2" -G Ninja "${@:3}" \
    -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,nlohmann_json,GTest,Java,CLI11,fmt,pugixml}=ON
}

# consume COMPILER OPTION...: builds and runs the program that uses juc, in the folder "consumer".
consume() {
  rm -rf consumer
  CXXFLAGS="" configure_bare "$SOURCE_DIR/tools/package_tests/consumer" consumer \
    -DCMAKE_CXX_COMPILER="$1" "${@:2}"
  quietly cmake --build consumer
  expect 0 '^42$' consumer/app
  local leaked
  leaked=$(grep '"command".*app\.cpp' consumer/compile_commands.json | tr ' ' '\n' |
    { grep -E '^-' || true; } | { grep -vE '^-(I.*|isystem|std=(c|gnu)\+\+20|pthread|o|c)$' || true; })
  [[ -z $leaked ]] || fail "juc leaks compiler flags: $leaked"
}

# consume_with_pkg_config COMPILER PREFIX
consume_with_pkg_config() {
  local flags
  export PKG_CONFIG_PATH
  PKG_CONFIG_PATH=$(pkg_config_folder "$2")
  read -ra flags <<<"$(pkg-config --cflags --libs juc)"
  quietly "$1" -std=c++20 "$SOURCE_DIR/tools/package_tests/consumer/app.cpp" "${flags[@]}" -o app
  LD_LIBRARY_PATH=$(pkg-config --variable=libdir juc) expect 0 '^42$' ./app
}
