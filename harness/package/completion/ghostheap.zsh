#compdef ghostheap
# The program knows its own commands, options and collectors, so this only asks it.

local -a typed offers unfinished
typed=("${(@Q)words[1,CURRENT]}")
typed=("${(@)typed/#\~\//$HOME/}")
offers=(${(f)"$($typed[1] complete -- "${(@)typed[2,-1]}" 2>/dev/null)"})
case $offers[1] in
/files) compset -P '--[^=]#='; _files ;;
/folders) compset -P '--[^=]#='; _files -/ ;;
*)
  offers=("${(@)${(@)offers//:/\\:}/$'\t'/:}")
  unfinished=(${(M)offers:#[^:]#=(|:*)})
  offers=(${offers:|unfinished})
  _describe ghostheap offers -- unfinished -S ''
  ;;
esac
