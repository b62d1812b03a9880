# shellcheck shell=bash
# For tests that are shell scripts. Sets $checkout, and enters $scratch, an empty folder outside it.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d -t reproof-test.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAIL $*" >&2
  exit 1
}

# Ends the test as not run, unless all of these programs are there.
needs() {
  local program
  for program in "$@"; do
    if command -v "$program" >/dev/null; then continue; fi
    [ "${REPROOF_REQUIRE_ALL:-}" != 1 ] || fail "$program is not on PATH"
    echo "not run: $program is not on PATH"
    exit 77
  done
}

# exits CODE COMMAND...: leaves what the command printed in $output.
exits() {
  local expected=$1 code=0
  output=$("${@:2}" 2>&1) || code=$?
  [ "$code" = "$expected" ] || fail "\`${*:2}\` exited $code, not $expected:"$'\n'"$output"
}

# Both take an extended regular expression for a line of $output.
printed() { grep -qE -- "$1" <<<"$output" || fail "no line matches \"$1\" in:"$'\n'"$output"; }
never_printed() { ! grep -E -- "$1" <<<"$output" || fail "the lines above match \"$1\""; }

# enter_example NAME [FOLDER]: enters a copy of an example, as a user would make one.
enter_example() {
  cp -r "${2:-$checkout/examples}/$1" "$scratch/$1"
  cd "$scratch/$1"
  rm -rf build .reproof
}

# kills_all PATH-OF-REPROOF: grades the example's fixture.json, whose smoke may start `reproof relay`.
kills_all() {
  local cells
  cells=$(grep -c '"expectRed"' fixture.json)
  exits 0 env PATH="$(dirname "$1"):$PATH" "$1" run fixture.json
  echo "$output"
  [ "$(grep -c '^KILLED ' <<<"$output")" = "$cells" ] || fail "not all of the $cells cells are KILLED"
}
