# shellcheck shell=bash
# The program knows its own commands, options and collectors, so this only asks it.

_ghostheap() {
  local line=${COMP_LINE:0:COMP_POINT} words offers
  # COMP_WORDS is split at each "=". Here a backslash keeps a space, and a dot an empty last word.
  # shellcheck disable=SC2162
  read -a words <<<"$line."
  words[-1]=${words[-1]%.}
  words=("${words[@]/#\~\//$HOME/}")
  mapfile -t offers < <("${words[0]}" complete -- "${words[@]:1}" 2>/dev/null)
  offers=("${offers[@]%%$'\t'*}")
  COMPREPLY=()
  case ${offers[0]-} in
  /files) compopt -o default ;;
  /folders) compopt -o dirnames ;;
  *)
    # Bash replaces only $2, which is the end of the word.
    COMPREPLY=("${offers[@]#"${words[-1]%"$2"}"}")
    [[ ${offers[0]-} != *= ]] || compopt -o nospace
    ;;
  esac
}

complete -F _ghostheap ghostheap
