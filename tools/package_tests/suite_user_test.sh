#!/usr/bin/env bash
# An adapter built on the installed runner, its CI workflow, and poolprobe_add_tests.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"

PATH=$PREFIX/bin:$PATH
cp -r "$SOURCE_DIR/tools/package_tests/suite_user" "my project"
cd "my project"
cp "$SOURCE_DIR"/probes/cpp/adapters/example/*.[ch]pp .
needs_jdk17 package/suite_user
quietly poolprobe capture --scenarios scenarios --expected expected

# The workflow's steps after the installation, with a list written as the docs say.
mapfile -t steps < <(sed -n 's/^ *- run: //p' workflow.yml)
quietly bash -ec "${steps[0]}"
mv known.json kept.json
quietly poolprobe check --subject build/my-probe --write-known-failures known.json
quietly bash -ec "${steps[1]}"
mv kept.json known.json
expect 0 '<testsuite' cat "$(sed -n 's/^ *path: //p' workflow.yml)"

expect 0 'mine/mine/runs .* Passed' ctest --test-dir build -R '^mine'
expect 0 'mine/mine/timer .*Skipped' ctest --test-dir build -R '^mine/'
expect 0 'bundled/shutdown/now .* Passed' ctest --test-dir build -R '^bundled/shutdown/now$'
expect 8 'quoted/mine/runs .*Failed' ctest --test-dir build -R '^quoted/'
expect 0 'KNOWN mine/timer' ctest --test-dir build -R '^quoted/mine/timer' --verbose

rm scenarios/mine/timer.json
expect 8 'orphaned' ctest --test-dir build -R '^mine$' --output-on-failure
