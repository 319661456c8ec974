# Completes filters, studies, options and their choices, all from --help.
# shellcheck shell=bash

_quakepipe() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=("$1") choices=''
    if [[ ${1##*/} == quakepipe ]] && ((COMP_CWORD > 1)); then command+=("${COMP_WORDS[1]}"); fi
    if [[ ${1##*/} == quakepipe ]] && ((COMP_CWORD == 1)); then
        choices="new --path --help --version $("$1" --help | sed -n '/^Example/q; s/^  \([a-z][^ ]*\) .*/\1/p')"
    elif [[ ${command[1]:-} == new ]]; then
        ((COMP_CWORD > 2)) || choices=$("$1" new 2>&1 | sed 's/.* one of //')
    elif [[ $word == -* ]]; then
        choices=$("${command[@]}" --help 2>/dev/null | grep '^  --' | grep -o -- '--[a-z0-9-]*')
    else
        choices=$("${command[@]}" --help 2>/dev/null | awk -v option="$before" '$1 == option && gsub(/\|/, " ", $2) { print $2 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _quakepipe quakepipe "$(basename "${BASH_SOURCE[0]}" .bash)"
