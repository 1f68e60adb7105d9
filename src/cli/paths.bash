
# Options are offered only after a `-`, so that they don't hide the files. The first word may be a script.
_truescore_with_paths() {
    _truescore "$@"
    [[ $2 == -* ]] && return
    local word offered=("${COMPREPLY[@]}")
    COMPREPLY=()
    for word in "${offered[@]}"; do
        [[ $word == -* ]] || COMPREPLY+=("$word")
    done
    if [[ $COMP_CWORD -eq 1 && ${#COMPREPLY[@]} -gt 0 ]]; then
        compopt -o filenames 2>/dev/null
        while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -o plusdirs -f -X '!*.stat' -- "$2")
    fi
}
complete -F _truescore_with_paths -o bashdefault -o default truescore
