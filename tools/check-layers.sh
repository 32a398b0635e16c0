#!/usr/bin/env bash
# Fails if an include runs upward through the layers of docs/design.md.
set -euo pipefail
cd "$(dirname "$0")/.."

status=0

# forbid FOLDER PATTERN: no file under FOLDER may include a path that starts so.
forbid() {
  [[ -d $1 ]] || { echo "check-layers: there is no folder $1" >&2 && exit 2; }
  if grep -rnE "^#include [\"<]($2)" "$1"; then status=1; fi
}

# layers ROOT PREFIX LAYER...: lowest first.
layers() {
  local root=$1 prefix=$2 layer IFS='|'
  shift 2
  while (($# > 1)); do
    layer=$1
    shift
    forbid "$root/$layer" "$prefix($*)/"
  done
}

layers executor/src '' os tasks threads futures queues pools stages
layers harness harness/ system subjects suite reports commands fuzz
layers tools/load tools/load/ play reports
forbid tools/fibers 'model/|runner/|harness/|tools/(explorer|load)/'
forbid executor 'model/|runner/|adapters/|c/|harness/|tools/'
forbid probes 'harness/|tools/'
forbid probes/model 'juc/|runner/|c/'
forbid probes/cpp 'c/|poolprobe\.h'
forbid probes/cpp/runner 'adapters/|documented/'
forbid probes/c 'model/|adapters/|documented/'
forbid harness 'juc/|runner/|c/|tools/'

((status == 0)) || echo "check-layers: those includes run upward" >&2
exit "$status"
