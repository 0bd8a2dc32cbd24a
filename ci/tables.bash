# shellcheck shell=bash
# Markdown tables and figures, for the benchmarks.

row() {
  printf '| %s ' "$@"
  echo '|'
}

# table TITLE COLUMN...
table() {
  printf '\n## %s\n\n' "$1"
  shift
  row "$@"
  printf '|---%.0s' "$@"
  echo '|'
}

grouped() {
  sed -E ':again; s/^([0-9]+)([0-9]{3})/\1,\2/; t again' <<<"$1"
}

# Prints a jq expression's value to three digits, or nothing if it needs a figure that is null.
figure() {
  grouped "$(jq -n "try ($1 | select(. > 0) | pow(10; 2 - (log10 | floor)) as \$scale |
    (. * \$scale | round) / \$scale | if . >= 100 then round else . end) catch empty")"
}

median() {
  jq -s 'sort | .[length / 2 | floor]'
}
