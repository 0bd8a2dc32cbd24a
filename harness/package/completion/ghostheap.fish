# The program knows its own commands, options and collectors, so this only asks it.

function __ghostheap_offers
    set -l words (commandline -opc | string replace -r '^~/' $HOME/)
    set -l current (commandline -ct)
    set -l offers ($words[1] complete -- $words[2..] "$current" 2>/dev/null)
    switch "$offers[1]"
        case /files
            complete -C "__ghostheap_no_such_command $current"
        case /folders
            __fish_complete_directories "$current"
        case '*'
            string join \n -- $offers
    end
end

complete -c ghostheap -f -a '(__ghostheap_offers)'
