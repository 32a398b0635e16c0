#!/usr/bin/env bash
# The set-up script, against stand-ins for the system's tools.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"

stand_in() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"bin/$1"
  chmod +x "bin/$1"
}

mkdir bin
# shellcheck disable=SC2016  # the stand-ins expand these
{
  stand_in dpkg-query '[[ " $ABSENT " != *" $3 "* ]] && echo "[installed]"'
  stand_in apt-cache '[[ " $UNKNOWN " == *" ${2//[^a-z0-9.-]/} "* ]] || echo "Candidate: 1"'
  stand_in id 'echo "$USER_ID"'
  stand_in sudo 'echo -n "sudo " >>calls; "$@"'
  stand_in apt-get 'echo "apt-get $*" >>calls; echo apt speaks; exit "$APT_STATUS"'
}
export PATH=$scratch/bin:$PATH USER_ID=0 APT_STATUS=0 NO_INSTALL=0
export ABSENT="cmake libgtest-dev" UNKNOWN=""
setup=$SOURCE_DIR/tools/setup/install-packages.sh

ABSENT="" expect 0 '^$' "$setup" build test
ABSENT=clang-19 UNKNOWN=clang-19 expect 0 '^$' "$setup" test
NO_INSTALL=1 expect 0 '^  libgtest-dev$' "$setup" build test
APT_GET=absent expect 0 '^$' "$setup" build
APT_GET=absent CXX=absent expect 2 'nlohmann/json 3.10.5 or later' "$setup" build
expect 2 "no group 'biuld'" "$setup" biuld build
[[ ! -e calls ]] || fail "apt-get ran when it should not have"

[[ $("$setup" build) == *"set-up: installing cmake"*"apt speaks" ]] || fail "it did not say which first"
expect 0 '^apt-get .* install .*--no-remove cmake$' cat calls
USER_ID=1000 "$setup" test
expect 0 '^sudo apt-get .* install .*--no-remove libgtest-dev$' cat calls
APT_STATUS=100 expect 2 'run: apt-get install cmake$' "$setup" build
UNKNOWN=cmake expect 0 '^  CMake 3.21 or later$' "$setup" build

# As on Debian 13, and on Ubuntu with only a later JDK installed.
jdk17=openjdk-17-jdk-headless
ABSENT="$jdk17 default-jdk-headless" UNKNOWN=$jdk17 expect 0 'installing default-jdk-headless$' "$setup" jdk
ABSENT=$jdk17 expect 0 "installing $jdk17$" "$setup" jdk

expect 1 'fmt 8.1 or later' cmake -S "$SOURCE_DIR" -B lacking -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON

plan=$(make --dry-run -C "$SOURCE_DIR" probes | grep install-packages)
[[ $plan == *" build "* && $plan != *$'\n'* ]] || fail "make probes needs more than a compiler: $plan"
