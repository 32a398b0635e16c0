#!/usr/bin/env bash
# Usage: build-folly.sh BUILD TARGET...
# Builds targets that need folly, which Debian lacks, in BUILD/folly. folly comes from conda-forge,
# with the compiler that it was built by. Does nothing without micromamba.
set -euo pipefail

source_folder=$(realpath "$(dirname "$0")/../..")
folder=$(realpath -m "$1/folly")
shift
command -v micromamba >/dev/null || exit 0

packages=(folly gxx_linux-64 glog gflags fmt libboost-devel jemalloc nlohmann_json cli11 pugixml)
if [[ ! -e $folder/env/lib/libfolly.so ]]; then
  if [[ -n ${NO_INSTALL:-} ]]; then exit 0; fi
  echo "Installing from conda-forge into $folder/env: ${packages[*]}"
  micromamba create --quiet --yes --prefix "$folder/env" --channel conda-forge "${packages[@]}"
fi
cmake -S "$source_folder" -B "$folder" --log-level=WARNING -DCMAKE_PREFIX_PATH="$folder/env" \
  -DCMAKE_CXX_COMPILER="$folder/env/bin/x86_64-conda-linux-gnu-g++" >/dev/null
cmake --build "$folder" --parallel "$(nproc)" --target "$@"
