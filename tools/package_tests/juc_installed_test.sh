#!/usr/bin/env bash
# juc through find_package and pkg-config: static from the .deb, and shared from clang.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"
choose_clang package/juc_installed

consume g++ -DCMAKE_PREFIX_PATH="$PREFIX"
consume_with_pkg_config "$clang" "$PREFIX"

configure_bare "$SOURCE_DIR" shared -DPOOLPROBE_SUITE=OFF -DBUILD_SHARED_LIBS=ON \
  -DCMAKE_CXX_COMPILER="$clang" -DCMAKE_BUILD_TYPE=Unoptimised -DPOOLPROBE_WERROR=ON
quietly cmake --build shared
quietly cmake --install shared --prefix "$scratch/prefix"
rm -r shared
consume "$clang" -DCMAKE_PREFIX_PATH="$scratch/prefix"
expect 0 'libjuc\.so' ldd consumer/app
consume_with_pkg_config g++ "$scratch/prefix"
