#!/usr/bin/env bash
# The Java pools that have an adapter in probes/java/adapters, and their class paths on Debian.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly jars=/usr/share/java
readonly pools=(Tomcat JBoss Spring Jetty ForkJoin)

usage() {
  cat <<'EOF'
usage: java-pools.sh names           list the pools
       java-pools.sh classpath NAME  print one pool's class path
       java-pools.sh confirm         compile the adapters, and show each pool's differences
                                     in plain Java (probes/java/confirm)
EOF
}

classpath() {
  case $1 in
    Tomcat) echo "$jars/tomcat10-util.jar:$jars/tomcat10-juli.jar" ;;
    JBoss) echo "$jars/jboss-threads.jar:$jars/jboss-logging.jar:$jars/wildfly-common.jar" ;;
    Spring)
      echo "$jars/spring3-core.jar:$jars/spring3-beans.jar:$jars/spring3-context.jar:$jars/commons-logging.jar"
      ;;
    Jetty) echo "$jars/jetty9-util.jar" ;;
    ForkJoin) echo . ;; # it is part of the JDK
    *) echo "java-pools: there is no pool '$1'; the pools are ${pools[*]}" >&2 && exit 2 ;;
  esac
}

# compile FOLDER CLASSPATH SOURCE...: Debian's manifests name jars that are absent, hence -path.
compile() {
  javac -Xlint -Xlint:-path -Werror -proc:none -d "$1" -cp "$2" "${@:3}"
}

# The confirmation is built apart from the runner and the adapter, so that it cannot use them.
confirm_pool() {
  local name=$1 path jar parts
  path=$(classpath "$name")
  IFS=: read -ra parts <<<"$path"
  for jar in "${parts[@]}"; do
    [[ -e $jar ]] || { echo "java-pools: $name needs $jar" >&2 && return 1; }
  done
  compile "$classes/adapters" "$classes/runner:$path" "probes/java/adapters/$name.java" &&
    compile "$classes/$name" "$path" probes/java/confirm/{,"$name"}Confirm.java &&
    java -cp "$classes/$name:$path" "${name}Confirm"
}

confirm() {
  local name status=0
  classes=$(mktemp -d)
  trap 'rm -rf "$classes"' EXIT
  compile "$classes/runner" "$jars/gson.jar" probes/java/runner/poolprobe/*.java
  for name in "${pools[@]}"; do
    echo "$name"
    confirm_pool "$name" || status=1
  done
  return "$status"
}

case "$# ${1-}" in
  "1 names") printf '%s\n' "${pools[@]}" ;;
  "2 classpath") classpath "$2" ;;
  "1 confirm") confirm ;;
  "1 -h" | "1 --help") usage ;;
  *) usage >&2 && exit 2 ;;
esac
