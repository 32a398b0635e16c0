#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# Where there is apt, installs what is missing of the groups in packages.txt; with NO_INSTALL=1 it
# only names it. Elsewhere it leaves the libraries to CMake, which names those that it cannot find.
set -euo pipefail

list=$(dirname "${BASH_SOURCE[0]}")/packages.txt

lines_of() {
  grep -E "^$1 " "$list" && return
  echo "set-up: $list has no group '$1'" >&2
  exit 2
}

is_installed() {
  if [[ $1 == /* ]]; then [[ -e $1 ]]; return; fi
  [[ $(dpkg-query --show --showformat='[${db:Status-Status}]' "$1" 2>/dev/null) == *'[installed]'* ]]
}

is_offered() {
  [[ $1 != /* && $(LC_ALL=C apt-cache policy "^${1//+/[+]}\$" 2>/dev/null) == *'Candidate: '[0-9]* ]]
}

# Fills `missing` with what apt should install, and `unknown` with what it does not offer.
choose_packages() {
  missing=() unknown=()
  local choices what package
  while read -r _ choices what; do
    for package in ${choices//|/ }; do
      if [[ $package == none ]] || is_installed "$package"; then continue 2; fi
      if is_offered "$package"; then
        [[ " ${missing[*]} " == *" $package "* ]] || missing+=("$package")
        continue 2
      fi
    done
    unknown+=("$what")
  done <<<"$lines"
}

name_each() { printf '  %s\n' "$@"; }

lines=$(for group; do lines_of "$group" || exit; done)

if ! command -v "${APT_GET:=apt-get}" >/dev/null; then
  if command -v cmake >/dev/null && command -v "${CXX:-c++}" >/dev/null; then exit 0; fi
  echo "set-up: this system has no apt, and lacks CMake or a C++ compiler. Install these yourself:"
  while read -r _ _ what; do name_each "$what"; done <<<"$lines"
  exit 2
fi

choose_packages
((${#missing[@]} + ${#unknown[@]} > 0)) || exit 0

if [[ ${NO_INSTALL:-0} != 0 ]]; then
  echo "set-up: NO_INSTALL is set, so these stay missing:"
  name_each "${missing[@]}" "${unknown[@]}"
  exit 0
fi

echo "set-up: some packages are missing (to install nothing, run make with NO_INSTALL=1)"
apt=(env DEBIAN_FRONTEND=noninteractive "$APT_GET" -q -o DPkg::Lock::Timeout=120)
[[ $(id -u) == 0 ]] || apt=(sudo "${apt[@]}")
# One broken source fails the update, yet need not stop the install.
"${apt[@]}" update || true
choose_packages
if ((${#unknown[@]} > 0)); then
  echo "set-up: apt does not offer these, so install them yourself (on Ubuntu, enable universe):"
  name_each "${unknown[@]}"
fi
((${#missing[@]} > 0)) || exit 0

echo "set-up: installing ${missing[*]}"
# --no-remove: stop rather than take away a package that conflicts.
if ! "${apt[@]}" install --yes --no-install-recommends --no-remove "${missing[@]}"; then
  echo "set-up: that failed. As root, run: apt-get install ${missing[*]}" >&2
  exit 2
fi
