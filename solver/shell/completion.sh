# shellcheck shell=bash
# Bash completion for Halocline's solver. Where it offers nothing, bash offers file names.

_halocline_solver() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} operands='' options='' choices=''
  case ${COMP_WORDS[1]} in
    # @CASES@
  esac

  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=''
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if ((COMP_CWORD == 1)); then
    choices='@NAMES@ --help --version'
  elif [[ $word == -* ]]; then
    choices=$options
  elif [[ $previous == --devices || $previous == --devices.use ]]; then
    choices='auto fastest all gpu cpu'
  elif [[ $previous == --precision ]]; then
    choices='double float'
  elif [[ $previous == --plugin || ($previous != -* && $operands =~ NAME|PLUGIN) ]]; then
    choices=$("$1" plugins 2>/dev/null | sed '/^$/,$d; s/ .*//')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  if [[ ${COMPREPLY[0]:-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
}

complete -o default -F _halocline_solver solver
