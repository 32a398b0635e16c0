#!/usr/bin/env bash
# juc as a subproject: shared from g++ through FetchContent, static from clang by its folder.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"
choose_clang package/juc_subproject

# A repository of the files as they are now, committed or not.
mkdir repository
cp -r "$SOURCE_DIR"/{CMakeLists.txt,executor,harness,probes,tools} repository
quietly git -C repository init --initial-branch=main
quietly git -C repository add .
quietly git -C repository -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
  commit --message=snapshot

consume g++ -DVIA=FetchContent -DPOOLPROBE_URL="file://$scratch/repository" -DBUILD_SHARED_LIBS=ON
expect 0 'libjuc\.so' ldd consumer/app

consume "$clang" -DVIA=add_subdirectory -DPOOLPROBE_CHECKOUT="$SOURCE_DIR"
expect 0 '^CMAKE_BUILD_TYPE:STRING=$' cat consumer/CMakeCache.txt
expect 0 'libjuc\.a' find consumer -name 'libjuc.*'
