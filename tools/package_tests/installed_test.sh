#!/usr/bin/env bash
# The main job, from a copy of the .deb's files and from `cmake --install`.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"

cp -a "$PREFIX" "from deb"
quietly cmake --install "$BUILD_DIR" --prefix "$scratch/from cmake"
diff <(find "from deb" -printf '%P\n' | sort) <(find "from cmake" -printf '%P\n' | sort)
cp -r "$SOURCE_DIR/tools/package_tests/suite_user/scenarios" .
echo '{"pool": {}, "traffic": [{"seconds": 0.1, "per_second": 0.001}], "task": [{"ms": 1}]}' >load.json

for root in "$scratch/from deb" "$scratch/from cmake"; do
  poolprobe=$root/bin/poolprobe
  before=$(snapshot "$root")
  rm -rf expected
  expect 0 '^poolprobe [0-9]' "$poolprobe" --version
  expect 0 '^[0-9]{3,} passed, 0 failed$' "$poolprobe" check
  expect 0 '"runtime"' "$poolprobe" run --jdk scenarios/mine/runs.json
  if has_jdk17; then
    quietly "$poolprobe" capture --scenarios scenarios --expected expected
    expect 0 '^2 passed, 0 failed$' "$poolprobe" check --scenarios scenarios --expected expected
  else
    note_skipped "capture in package/installed" "it needs a JDK 17"
  fi
  quietly "$poolprobe" explore scenarios/mine/runs.json
  # No task arrives, so no timing can make the two differ.
  expect 0 '^JDK .* agrees' "$poolprobe" load load.json --jdk
  expect 2 '--expected' "$poolprobe" capture shutdown/now
  [[ $(snapshot "$root") == "$before" ]] || fail "something was written under $root"
done

# The checkout is still there, so prove that the installed files are the ones in use.
rm "$root/share/poolprobe/expected/jdk17/shutdown/now.json"
expect 2 'from cmake/share/poolprobe/expected' "$poolprobe" check shutdown/now
expect 2 "bin/poolprobe' capture shutdown/now" "$poolprobe" explore shutdown/now
rm "$root/libexec/poolprobe/poolprobe-juc"
expect 2 'from cmake/libexec/poolprobe/poolprobe-juc' "$poolprobe" run scenarios/mine/runs.json
