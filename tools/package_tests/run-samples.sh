#!/usr/bin/env bash
# Usage: run-samples.sh PAGE
# Tests each fenced block of a Markdown page, in order, in the current folder. Comments on the lines
# before a block say how:
#   <!-- file: PATH -->  the block is an excerpt of that file of SOURCE_DIR, indentation aside
#   <!-- save: PATH -->  the block is first written to that file, for a later block to use
#   <!-- exit: N -->     the block exits with N, not 0
# Then an sh block is run, a json block with "steps" is run as a scenario, and any other json block
# is parsed. A text block is output. Any other block needs "file" or "save".
set -euo pipefail

page=$1
declare -A option=()

fail() {
  printf '%s:%s: %s\n' "$page" "$opened_at" "$1" >&2
  exit 1
}

unindented() { sed 's/^[[:space:]]*//'; }

run() {
  local status=0 output
  output=$("$@" 2>&1 </dev/null) || status=$?
  [[ $status == "${option[exit]:-0}" ]] ||
    fail "the sample exits with $status, not ${option[exit]:-0}:"$'\n'"$output"
}

test_block() {
  if [[ -v option[save] ]]; then
    mkdir -p "$(dirname "${option[save]}")"
    printf '%s' "$block" >"${option[save]}"
  fi
  if [[ -v option[file] ]]; then
    [[ $(unindented <"$SOURCE_DIR/${option[file]}") == *"$(unindented <<<"$block")"* ]] ||
      fail "the sample is not an excerpt of ${option[file]}"
  elif [[ $language == sh ]]; then
    run bash -e -c "$block"
  elif [[ $language == json ]]; then
    printf '%s' "$block" >.sample.json
    if [[ $block == *'"steps"'* ]]; then
      run poolprobe run .sample.json
    else
      run /usr/bin/python3 -m json.tool .sample.json
    fi
  elif [[ $language != text && ! -v option[save] ]]; then
    fail "nothing tests this '$language' block; mark it with file: or save:, or make it text"
  fi
}

mapfile -t lines <"$page"
opened_at=0
for index in "${!lines[@]}"; do
  line=${lines[index]}
  if ((opened_at == 0)); then
    if [[ $line =~ ^(\ *)\`\`\`(.*)$ ]]; then
      margin=${BASH_REMATCH[1]} language=${BASH_REMATCH[2]} block="" opened_at=$((index + 1))
    elif [[ $line =~ ^\ *'<!-- '(file|save|exit):\ (.+)' -->'$ ]]; then
      option[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
    fi
  elif [[ $line == "$margin"'```' ]]; then
    test_block
    option=() opened_at=0
  else
    block+=${line#"$margin"}$'\n'
  fi
done
((opened_at == 0)) || fail "the block is never closed"
