#!/usr/bin/env bash
# Makes the .deb, and unpacks it for the tests that follow.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"

quietly cpack --config "$BUILD_DIR/CPackConfig.cmake" -B .
expect 0 'libstdc\+\+6' dpkg-deb --field poolprobe_*.deb Depends
rm -rf "${PREFIX%/usr}"
dpkg-deb --extract poolprobe_*.deb "${PREFIX%/usr}"

# What works here must work with the checkout deleted.
! grep -rIlF -e "$SOURCE_DIR/" -e "$BUILD_DIR/" "$PREFIX" || fail "these files name the checkout"
[[ -z $(find "$PREFIX" -type l -lname '/*') ]] || fail "the package has an absolute link"
