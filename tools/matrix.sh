#!/usr/bin/env bash
# Usage: matrix.sh BUILD [JAVA_HOME]
# Prints the table of docs/matrix.md: each subject's results on the bundled corpus, by topic.
set -euo pipefail

build=$1
reports=()

measure() {
  local name=$1 report=$build/matrix/${#reports[@]}.json status=0
  shift
  "$build/bin/poolprobe" check --json "$report.raw" "$@" >/dev/null || status=$?
  ((status <= 1)) || exit "$status"
  jq --arg name "$name" '{name: $name, topics, summary, causes, unexplained}' "$report.raw" >"$report"
  reports+=("$report")
}

mkdir -p "$build/matrix"
measure juc --subject "$build/bin/poolprobe-juc"
if [[ -n ${2:-} ]]; then
  measure "JDK $(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$2/release")" --jdk --java-home "$2"
fi
measure Asio --subject "$build/bin/poolprobe-asio"
if [[ -x $build/folly/bin/poolprobe-folly ]]; then
  measure folly --subject "$build/folly/bin/poolprobe-folly"
fi
measure "mutex and deque" --subject "$build/bin/poolprobe-example"
measure Python --subject "python3 $build/python/thread_pool_executor.py"
tools=$(dirname "$0")
for pool in $("$tools/java-pools.sh" names); do
  measure "$pool" --java-subject "$tools/../probes/java/adapters/$pool.java" \
    --classpath "$("$tools/java-pools.sh" classpath "$pool")"
done

jq --slurp --raw-output '
  def cell: if .unsupported == .total then "–" else "\(.passed) / \(.partial) / \(.failed)" end;
  def row($title; counts): "| \($title) | \(.[0] | counts.total) | \(map(counts | cell) | join(" | ")) |";
  "| topic | scenarios | \(map(.name) | join(" | ")) |",
  "|---|--:|\(map("--:|") | join(""))",
  ((.[0].topics | keys[]) as $topic | row($topic; .topics[$topic])),
  row("**contract**"; .summary.contract),
  row("**implementation**"; .summary.implementation),
  "", "| pool | compared | failed | unexplained | causes, with their failures |", "|---|--:|--:|--:|---|",
  (.[] | select(.summary.failed > 0) |
    "| \(.name) | \(.summary | .total - .unsupported) | \(.summary.failed) | \(.unexplained | length) | \(
      .causes | map("\(.words) (\(.scenarios | length))") | join("; ")) |")' "${reports[@]}"
