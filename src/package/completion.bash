# Completion for phys2d and phys2d-tui. Flags and commands are read from --help, so they cannot
# drift from the programs.
# shellcheck shell=bash

_phys2d_offer() {
    local word
    while IFS= read -r word; do
        COMPREPLY+=("$word")
    done < <(compgen "$@")
}

_phys2d_levels() {
    local level
    for level in "@LEVELDIR@"/*.txt; do
        [[ -f $level ]] && level=${level##*/} && printf '%s\n' "${level%.txt}"
    done
}

_phys2d_complete() {
    local program=$1 word=$2 previous=$3
    COMPREPLY=()
    case $previous in
    --glyphs) _phys2d_offer -W 'halves quadrants sextants braille blocks ascii' -- "$word" ;;
    --format) _phys2d_offer -W 'text ansi svg cast' -- "$word" ;;
    --size) _phys2d_offer -W '80x24 132x43' -- "$word" ;;
    --record) _phys2d_offer -f -- "$word" ;;
    --time | --every | --only | --threads | --fps) ;;
    *)
        if [[ $word == -* ]]; then
            _phys2d_offer -W "$("$program" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)" -- "$word"
        elif [[ $program != *-tui && $COMP_CWORD -eq 1 ]]; then
            _phys2d_offer -W "$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')" -- "$word"
        else
            _phys2d_offer -f -- "$word"
            _phys2d_offer -W "$(_phys2d_levels)" -- "$word"
        fi
        ;;
    esac
}

complete -o filenames -F _phys2d_complete phys2d phys2d-tui
