#!/usr/bin/env bash
# The two programs of docs/order-service.md must print the same, and stop on SIGTERM.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"

example=$SOURCE_DIR/docs/order-service
child=""
trap '[[ -z $child ]] || kill -KILL "$child"; rm -rf "$scratch"' EXIT

cat >expected.txt <<'END'
[health] beat 1
[health] beat 2
[health] beat 3
[order-1] acme quotes 120 for order-1
[order-1] initech timed out
[order-1] globex quotes 95 for order-1
[order-2] acme quotes 120 for order-2
[order-2] initech timed out
[order-2] globex quotes 95 for order-2
[main] waiting for SIGTERM
[stop] draining
[stop] 6 calls ended
END

# serve OUTPUT STATUS COMMAND...: runs the service, sends SIGTERM when it asks for that, and keeps
# what it prints in OUTPUT. It must exit with STATUS.
serve() {
  local output=$1 wanted=$2 line reading status=0
  shift 2
  mkfifo "$output.pipe"
  "$@" >"$output.pipe" &
  child=$!
  while true; do
    IFS= read -r -t 120 line || { reading=$? && break; }
    printf '%s\n' "$line"
    if [[ $line == *"waiting for SIGTERM" ]]; then kill -TERM "$child"; fi
  done <"$output.pipe" >"$output"
  ((reading <= 128)) || fail "$* hangs after:"$'\n'"$(<"$output")"
  wait "$child" || status=$?
  child=""
  [[ $status == "$wanted" ]] || fail "$* exits with $status, not $wanted, after:"$'\n'"$(<"$output")"
}

export PKG_CONFIG_PATH
PKG_CONFIG_PATH=$(pkg_config_folder "$PREFIX")
read -ra flags <<<"$(pkg-config --cflags --libs juc)"
quietly g++ -std=c++20 -Wall -Wextra -Wshadow -Werror "$example/order_service.cpp" "${flags[@]}" \
  -o order_service
LD_LIBRARY_PATH=$(pkg-config --variable=libdir juc) serve cpp.txt 0 ./order_service
diff -u expected.txt cpp.txt || fail "the C++ service prints something else"

jdk=${JAVA_HOME:+$JAVA_HOME/bin/}
needs_jdk17 "Java in package/order_service"
if ! command -v "${jdk}javac" >/dev/null; then
  note_skipped "Java in package/order_service" "there is no ${jdk}javac"
  exit 77
fi
quietly "${jdk}javac" -Xlint -Werror -d classes "$example/OrderService.java"
# The JVM's own warnings would go to stdout. After its hooks it exits with 128 + SIGTERM.
serve java.txt 143 "${jdk}java" -Xlog:disable -cp classes OrderService
diff -u java.txt cpp.txt || fail "the two services differ"
