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
  stand_in id 'echo "$USER_ID"'
  stand_in sudo 'echo -n "sudo " >>calls; "$@"'
  stand_in apt-get 'echo "apt-get $*" >>calls; echo apt speaks; exit "$APT_STATUS"'
}
printf 'ID=debian\nVERSION_ID="12"\n' >debian
printf 'ID=fedora\n' >fedora
export PATH=$scratch/bin:$PATH OS_RELEASE=debian USER_ID=0 APT_STATUS=0 NO_INSTALL=0
export ABSENT="cmake libgtest-dev"
setup=$SOURCE_DIR/tools/setup/install-packages.sh

ABSENT="" expect 0 '^$' "$setup" build test
NO_INSTALL=1 expect 0 'stay missing: cmake libgtest-dev$' "$setup" build test
OS_RELEASE=fedora expect 0 'equivalents of: .*nlohmann-json3-dev' "$setup" build
expect 2 "no group 'biuld'" "$setup" biuld build
[[ ! -e calls ]] || fail "apt-get ran when it should not have"

[[ $("$setup" build) == "set-up: installing cmake ("*"apt speaks" ]] || fail "it did not say which first"
expect 0 '^apt-get .* install .*--no-remove cmake$' cat calls
USER_ID=1000 "$setup" test
expect 0 '^sudo apt-get .* install .*--no-remove libgtest-dev$' cat calls
APT_STATUS=100 expect 2 'run: apt-get install cmake$' "$setup" build

plan=$(make --dry-run -C "$SOURCE_DIR" probes | grep install-packages)
[[ $plan == *" build "* && $plan != *$'\n'* ]] || fail "make probes needs more than a compiler: $plan"
