#!/usr/bin/env bash
# Usage: portability.sh FOLDER [debian13|newest|oldest|arm64|workflows]...
# Builds and tests the project on other systems than this one, each under FOLDER.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
folder=$(realpath -m "$1")
shift
(($# > 0)) || set -- workflows arm64 oldest newest debian13
mkdir -p "$folder"

conda_environment() {
  local prefix=$1
  shift
  [[ -d $prefix ]] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
}

# build_and_check NAME CMAKE-OPTION...: with the CMake of that name's environment.
build_and_check() {
  local build=$folder/$1
  shift
  "$build/env/bin/cmake" -S "$root" -B "$build" -G Ninja --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$build/env" "$@"
  "$build/env/bin/cmake" --build "$build" -- -k 0
  "$build/bin/poolprobe" check | tail -n 2
}

# The README's two commands, in a bare system made from this machine's own mirror. Needs root.
debian13() {
  local system=$folder/debian13 mirror
  # shellcheck disable=SC2016  # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' | grep -v security | sed -n 1p)
  rm -rf "$system"
  debootstrap --variant=minbase --include=make trixie "$system" "$mirror" >"$system.log"
  apt-config dump Acquire::{http,Check-Valid-Until,Check-Date} >"$system/etc/apt/apt.conf.d/mirror"
  mkdir "$system/poolprobe"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --ignore-failed-read -T - -c | tar -C "$system/poolprobe" -x
  # The mounts end with their namespace.
  # shellcheck disable=SC2016  # the inner shell expands it
  unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
    chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin sh -ec "cd /poolprobe; make probes; make test"' \
    "$system"
}

newest() {
  conda_environment "$folder/newest/env" gxx cmake libboost-devel fmt nlohmann_json cli11 pugixml
  build_and_check newest -DCMAKE_CXX_COMPILER="$folder/newest/env/bin/g++"
}

# Ubuntu 22.04's compiler, CMake and libraries, but for CLI11 and pugixml.
oldest() {
  conda_environment "$folder/oldest/env" cmake=3.22 boost-cpp=1.74 fmt=8.1 nlohmann_json=3.10.5 \
    gtest=1.11 gmock=1.11
  build_and_check oldest -DCMAKE_CXX_COMPILER=g++-11 -DPOOLPROBE_TESTS=ON
  ctest --test-dir "$folder/oldest" --output-on-failure --tests-regex '^(juc|model|harness|runner)_'
}

arm64() {
  local build=$folder/arm64
  local cross=(-G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++
    -DCMAKE_CROSSCOMPILING_EMULATOR='qemu-aarch64;-L;/usr/aarch64-linux-gnu')
  cmake -S /usr/src/googletest -B "$build/gtest" "${cross[@]}" -DCMAKE_INSTALL_PREFIX="$build/env"
  cmake --build "$build/gtest" --target install >/dev/null
  cmake -S "$root" -B "$build" "${cross[@]}" -DCMAKE_PREFIX_PATH="$build/env" --no-warn-unused-cli \
    -DPOOLPROBE_SUITE=OFF -DPOOLPROBE_TESTS=ON -DPOOLPROBE_WERROR=ON
  cmake --build "$build"
  # qemu's own memory is counted in the process's, and it crashes if the child of a fork of
  # several threads starts one.
  GTEST_FILTER='-Footprint.*:*ThatCaughtTheLoaderBusy' ctest --test-dir "$build" --output-on-failure
}

workflows() {
  conda_environment "$folder/actionlint" actionlint
  "$folder/actionlint/bin/actionlint" "$root"/.github/workflows/*.yml \
    "$root/tools/package_tests/suite_user/workflow.yml"
}

for system; do
  printf '\n== %s (at %d s)\n' "$system" "$SECONDS"
  case $system in
    debian13 | newest | oldest | arm64 | workflows) "$system" ;;
    *) echo "portability: there is no system named $system" >&2 && exit 2 ;;
  esac
done
echo "portability: passed: $*"
