#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# On Debian 12, installs those packages of the groups in packages.txt that are missing. With
# NO_INSTALL=1, or on another system, it only names them, and lets the build try what is there.
set -euo pipefail

list=$(dirname "${BASH_SOURCE[0]}")/packages.txt

packages_of() {
  awk -v group="$1" '$1 == group { found = 1; for (i = 2; i <= NF; i++) print $i }
                     END { exit !found }' "$list" && return
  echo "set-up: $list has no group '$1'" >&2
  exit 2
}

is_debian_12() {
  [[ $(grep -scxE 'ID=debian|VERSION_ID="12"' "${OS_RELEASE:-/etc/os-release}") == 2 ]]
}

is_installed() {
  [[ $(dpkg-query --show --showformat='[${db:Status-Status}]' "$1" 2>/dev/null) == *'[installed]'* ]]
}

needed=$(for group; do packages_of "$group"; done | sort -u)

if ! is_debian_12; then
  echo "set-up: this is not Debian 12, so nothing is installed." \
    "The build needs your system's equivalents of: ${needed//$'\n'/ }"
  exit 0
fi

missing=()
for package in $needed; do
  is_installed "$package" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

if [[ ${NO_INSTALL:-0} != 0 ]]; then
  echo "set-up: NO_INSTALL is set, so these stay missing: ${missing[*]}"
  exit 0
fi

echo "set-up: installing ${missing[*]} (to prevent this, run make with NO_INSTALL=1)"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
[[ $(id -u) == 0 ]] || apt=(sudo "${apt[@]}")
# One broken source fails the update, yet need not stop the install.
"${apt[@]}" update || true
# --no-remove: stop rather than take away a package that conflicts, such as another Boost.
if ! "${apt[@]}" install --yes --no-install-recommends --no-remove "${missing[@]}"; then
  echo "set-up: that failed. As root, run: apt-get install ${missing[*]}" >&2
  exit 2
fi
