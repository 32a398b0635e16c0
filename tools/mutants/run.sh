#!/usr/bin/env bash
# Usage: run.sh BUILD FUZZ_COUNT [NAME...]
# Builds each wrong executor, and prints what kills it. The fuzzer gets its own try at each.
set -euo pipefail

build=$1 fuzz_count=$2
shift 2
root=$(realpath "$(dirname "$0")/../..")
poolprobe=$build/bin/poolprobe
log=$build/tools/mutants/log.txt
names=("$@")
if ((${#names[@]} == 0)); then mapfile -t names <"$build/tools/mutants/names.txt"; fi

compile() {
  cmake --build "$build" --parallel "$(nproc)" --target "$@" >"$log" 2>&1 && return
  cat "$log"
  echo "A mutant does not compile. That is an error, not a kill." >&2
  exit 2
}

# Succeeds if the command finds a difference, and ends the script if it cannot run at all.
differs() {
  local status=0
  "$@" >"$log" 2>&1 || status=$?
  if ((status > 1)); then
    cat "$log"
    echo "exit status $status from: $*" >&2
    exit 2
  fi
  ((status == 1))
}

# The first failure in the log that is about the pool, and not about a busy machine.
first_failure() {
  awk '/^FAIL / { if (id) exit; id = $2 } /too busy/ { id = "" } END { sub(/:$/, "", id); print id }' "$log"
}

# A kill means something only if the real library passes the same checks.
if differs "$poolprobe" check || differs "$poolprobe" explore "$root/probes/races" --brief; then
  cat "$log"
  exit 2
fi

compile "${names[@]/#/mutant-}"
printf '%-38s %-60s %s\n' mutant "killed by" "fuzzer alone"
survivors=0 steps=()
for name in "${names[@]}"; do
  subject=$build/bin/mutant-$name killer=
  if differs "$poolprobe" check --subject "$subject" --fail-fast --timeout 6; then
    killer=$(first_failure)
  fi
  if [[ -z $killer ]]; then
    compile "explore-$name"
    if differs "$build/bin/explore-$name" "$root/probes/races" --brief; then
      killer="race $(basename "$(first_failure)" .json)"
    else
      killer=SURVIVED
      survivors=$((survivors + 1))
    fi
  fi
  fuzzer=-
  if ((fuzz_count > 0)) && differs "$poolprobe" fuzz --subject "$subject" --seed 1 \
    --count "$fuzz_count" --timeout 3 --out "$build/tools/mutants/found"; then
    found=$(sed -n 's/^ *fixture .*(\([0-9]*\) steps\?)$/\1/p' "$log" | head -n 1)
    fuzzer=${found:+$found steps}
    if [[ -n $found ]]; then steps+=("$found"); fi
  fi
  printf '%-38s %-60s %s\n' "$name" "$killer" "${fuzzer:-varies}"
done

if ((${#steps[@]} > 0)); then
  median=$(printf '%s\n' "${steps[@]}" | sort -n | sed -n "$((${#steps[@]} / 2 + 1))p")
  echo "The fuzzer alone found ${#steps[@]} in $fuzz_count scenarios; median steps after shrinking: $median"
fi
echo "$((${#names[@]} - survivors)) killed, $survivors survived"
((survivors == 0))
