#!/usr/bin/env bash
# Usage: compare-with-jdk.sh POOLPROBE
# Plays each load of loads/ on juc and on a JDK, and fails if they differ. The JDK plays in real
# time, so this takes minutes and wants an idle machine.
set -euo pipefail

status=0
for load in "$(dirname "$0")"/loads/*.json; do
  "$1" load "$load" --jdk || status=1
  echo
done
exit "$status"
