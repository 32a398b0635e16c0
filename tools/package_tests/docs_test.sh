#!/usr/bin/env bash
# Usage: docs_test.sh PAGE
# A page's samples, as a reader with the installed package would run them.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"

if grep -qE '^poolprobe (capture|fuzz)' "$SOURCE_DIR/$1"; then needs_jdk17 "samples/$1"; fi

# CMake also looks for packages under the folders of PATH.
PATH=$PREFIX/bin:$PATH PKG_CONFIG_PATH=$(pkg_config_folder "$PREFIX") \
  "$SOURCE_DIR/tools/package_tests/run-samples.sh" "$SOURCE_DIR/$1"
