#!/usr/bin/env bash
# The docs test must be able to fail, in each way that a sample can be wrong.
# shellcheck source=tools/package_tests/common.sh
source "$(dirname "$0")/common.sh"

# page LINE...: tests a page of these lines, where ~ stands for a fence.
page() {
  printf '%s\n' "${@/#\~/\`\`\`}" >page.md
  PATH=$BUILD_DIR/bin:$PATH "$SOURCE_DIR/tools/package_tests/run-samples.sh" page.md
}

expect 0 '^$' page '<!-- save: a/b -->' '~text' hello '~' '<!-- exit: 1 -->' '~sh' 'grep bye a/b' '~'
expect 1 'page.md:2: the sample exits with 1, not 0' page prose '~sh' false true '~'
expect 1 'exits with 0, not 1' page '<!-- exit: 1 -->' '~sh' true '~'
expect 1 'not an excerpt of Makefile' page '<!-- file: Makefile -->' '~make' 'absent: line' '~'
expect 1 'needs "title"' page '~json' '{"steps": []}' '~'
expect 1 'exits with 1' page '~json' '{"open": ' '~'
expect 1 "nothing tests this 'cpp' block" page '~cpp' 'int x;' '~'
expect 1 'never closed' page '~text' output
