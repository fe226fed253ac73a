# shellcheck shell=bash
# Completes adarare's subcommands, options and profiles. It asks the program, so it is never stale.
_adarare() {
  local program=$1 word=$2 previous=$3 choices=""
  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    return
  elif ((COMP_CWORD == 1)); then
    choices=$("$program" --help | awk '/^  [a-z]/ { print $1 }')
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE '^ +-[^ ]*( +--[^ ]*)?' | tr , ' ')
  elif ((COMP_CWORD == 2)) && [[ $previous == cluster ]]; then
    choices="submit status cancel compact"
  elif [[ $previous == --profile || $previous == profiles ]]; then
    choices=$("$program" profiles default 2>/dev/null | sed -n 's/^[* ] \([a-z][^ ]*\) .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _adarare adarare
