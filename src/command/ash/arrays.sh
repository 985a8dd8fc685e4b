# shellcheck shell=bash disable=SC2016,SC2034,SC2154,SC2086,SC2162,SC1083,SC2283,SC2285
# Bash's arrays and maps. Element 0 is the plain variable, so `$a` and `a=x` need nothing. Every other element has a
# variable of its own. __dsh_kind_NAME is `a` or `A`, and __dsh_depth_NAME counts the functions that made NAME local.

# __dsh_array FUNCTION NAME ARGUMENT... calls one of the functions below with the array open.
function __dsh_array {
  local - __dsh_do="$1" __dsh_array="$2" __dsh_kind __dsh_depth __dsh_keys __dsh_key __dsh_slot __dsh_end __dsh_each __dsh_ifs
  set +aeux -f
  __dsh_ifs=${IFS-$' \t\n'}
  local IFS=' '
  shift 2
  case $__dsh_array in '' | *[!A-Za-z0-9_]* | [0-9]*) __dsh_stop "'$__dsh_array' is not the name of an array." ;; esac
  eval "__dsh_kind=\$__dsh_kind_$__dsh_array __dsh_depth=\${__dsh_depth_$__dsh_array-0}"
  __dsh_keys=__dsh_${__dsh_depth}keys_$__dsh_array
  # An array that was unset, or local to a function that has returned, has left these.
  [ -n "$__dsh_kind" ] || __dsh_drop_elements
  "$__dsh_do" "$@"
}
function __dsh_drop_elements {
  eval "set -- \$$__dsh_keys"
  for __dsh_each; do unset "__dsh_${__dsh_depth}at${__dsh_each}_$__dsh_array" "__dsh_${__dsh_depth}key${__dsh_each}_$__dsh_array"; done
  __dsh_set_keys = ''
}
# __dsh_set_keys =|+= LIST. Each key but 0 has a space before it. Their number is kept, since loops ask for it.
function __dsh_set_keys {
  unset "__dsh_count$__dsh_keys"
  if [ "$1" = = ]; then eval "$__dsh_keys=\$2"; else eval "$__dsh_keys=\$$__dsh_keys\$2"; fi
}
function __dsh_name_slot {
  if [ "$__dsh_key" = 0 ]; then __dsh_slot=$__dsh_array; else __dsh_slot=__dsh_${__dsh_depth}at${__dsh_key}_$__dsh_array; fi
}
function __dsh_list_keys { eval "__dsh_each=\${$__dsh_array+0}\$$__dsh_keys"; }
function __dsh_find_end {
  __dsh_list_keys
  [ "${#__dsh_each}" -lt 21 ] || { __dsh_end=${__dsh_each: -21} __dsh_end=$((${__dsh_end##* } + 1)); return; }
  __dsh_end=${__dsh_each##* } __dsh_end=$((${__dsh_end:--1} + 1))
}

# __dsh_locate SUBSCRIPT sets __dsh_key and __dsh_slot.
function __dsh_locate {
  if [ "$__dsh_kind" = A ]; then
    __dsh_spell_key "$1"
  else
    __dsh_key=$((${1:-0}))
    [ "$__dsh_key" -ge 0 ] || { __dsh_find_end; __dsh_key=$((__dsh_key + __dsh_end)); }
  fi
  case $__dsh_key in '' | -*) echo "${__dsh_array}[$1]: bad array subscript" >&2; return 1 ;; esac
  __dsh_name_slot
}
# A key becomes part of a name. Each other byte gets a number when it is first met, since ash cannot tell its code.
function __dsh_spell_key {
  local __dsh_byte __dsh_number
  __dsh_key=${1//Z/ZZ}
  while :; do
    case $__dsh_key in *[!A-Za-z0-9]*) ;; *) return 0 ;; esac
    __dsh_byte=${__dsh_key%%[!A-Za-z0-9]*} __dsh_byte=${__dsh_key:${#__dsh_byte}:1}
    case $__dsh_numbered in *"$__dsh_byte"*) ;; *) __dsh_numbered=$__dsh_numbered${__dsh_byte}Z$((++__dsh_last_number))Y ;; esac
    __dsh_number=${__dsh_numbered#*"$__dsh_byte"}
    __dsh_swap "$__dsh_key" "$__dsh_byte" "${__dsh_number%%Y*}Y"
    __dsh_key=$__dsh_swapped
  done
}

function __dsh_declare {
  [ "${__dsh_kind:-$1}" = "$1" ] || __dsh_stop "$__dsh_array is already an array of the other kind. Unset it first."
  eval "__dsh_kind_$__dsh_array=$1 __dsh_kind=$1"
}
# __dsh_store SUBSCRIPT =|+= VALUE
function __dsh_store {
  __dsh_declare "${__dsh_kind:-a}"
  __dsh_locate "$1" || __dsh_stop "'$1' is a bad subscript of $__dsh_array."
  if [ "$__dsh_key" != 0 ] && ! eval "[ \"\${$__dsh_slot+set}\" ]"; then __dsh_add_key "$1"; fi
  if [ "$2" = = ]; then eval "$__dsh_slot=\$3"; else eval "$__dsh_slot=\$$__dsh_slot\$3"; fi
}
function __dsh_add_key {
  local __dsh_sorted='' __dsh_new="$__dsh_key"
  if [ "$__dsh_kind" = A ]; then eval "__dsh_${__dsh_depth}key${__dsh_key}_$__dsh_array=\$1"; else __dsh_find_end; fi
  if [ "$__dsh_kind" = A ] || [ "$__dsh_key" -ge "$__dsh_end" ]; then __dsh_set_keys += " $__dsh_key"; return; fi
  for __dsh_each in ${__dsh_each#0}; do
    if [ "$__dsh_each" -gt "${__dsh_new:-$__dsh_each}" ]; then __dsh_sorted="$__dsh_sorted $__dsh_new" __dsh_new=''; fi
    __dsh_sorted="$__dsh_sorted $__dsh_each"
  done
  __dsh_set_keys = "$__dsh_sorted"
}
# __dsh_assign =|+= values|pairs WORD...
function __dsh_assign {
  local __dsh_added=''
  __dsh_declare "${__dsh_kind:-a}"
  [ "$1" = += ] || { __dsh_drop_elements; unset "$__dsh_array"; }
  if [ "$2$__dsh_kind" != valuesa ]; then
    shift 2
    while [ $# != 0 ]; do __dsh_store "$1" = "$2"; shift 2 || break; done
    return 0
  fi
  shift 2
  __dsh_find_end
  for __dsh_each; do
    __dsh_key=$((__dsh_end++))
    __dsh_name_slot
    eval "$__dsh_slot=\$__dsh_each"
    [ "$__dsh_key" = 0 ] || __dsh_added="$__dsh_added $__dsh_key"
  done
  __dsh_set_keys += "$__dsh_added"
}
function __dsh_remove {
  case $__dsh_kind$1 in a[@*]) __dsh_assign = values; return ;; esac
  __dsh_locate "$1" || return
  unset "$__dsh_slot"
  eval "__dsh_each=\"\$$__dsh_keys \""
  __dsh_each=${__dsh_each/" $__dsh_key "/ }
  __dsh_set_keys = "${__dsh_each% }"
}
function __dsh_unset {
  local __dsh_word
  for __dsh_word; do
    case $__dsh_word in
      -v | --) ;;
      *\[*\]) __dsh_by_name __dsh_remove "$__dsh_word" ;;
      *) unset "$__dsh_word" "__dsh_kind_$__dsh_word" ;;
    esac || return
  done
}
function __dsh_has {
  case $1 in [@*]) __dsh_list_keys; [ -n "$__dsh_each" ] ;; *) __dsh_locate "$1" && eval "[ \"\${$__dsh_slot+set}\" ]" ;; esac
}
# __dsh_by_name FUNCTION 'NAME[SUBSCRIPT]'. Bash expands that subscript again, as in unset 'a[$i]'.
function __dsh_by_name {
  local __dsh_subscript="${2#*\[}"
  __dsh_subscript=${__dsh_subscript%\]}
  case $__dsh_subscript in \"*\" | \'[!\$]*\') __dsh_subscript=${__dsh_subscript:1:-1} ;; esac
  case $__dsh_subscript in
    '$'*[!A-Za-z0-9_]* | ?*'$'* | *'`'*) __dsh_stop "in $2, write the subscript as a plain word or variable." ;;
    '$'[A-Za-z_]*) eval "__dsh_subscript=$__dsh_subscript" ;;
  esac
  __dsh_array "$1" "${2%%\[*}" "$__dsh_subscript"
}

# These are steps.
function __dsh_element {
  unset __dsh_out
  __dsh_locate "$1" || case $__dsh_options in *e*) __dsh_stop "'$1' is a bad subscript of $__dsh_array." ;; *) return ;; esac
  eval "[ -z \"\${$__dsh_slot+set}\" ] || __dsh_out=\$$__dsh_slot"
}
function __dsh_position { if [ "$__dsh_kind" = A ]; then __dsh_out=$1; else __dsh_out=$((${1:-0})); fi; }
function __dsh_count_elements {
  eval "[ \"\${__dsh_count$__dsh_keys-}\" ] || { set -- \$$__dsh_keys; __dsh_count$__dsh_keys=\$#; }"
  eval "__dsh_out=\$((__dsh_count$__dsh_keys \${$__dsh_array++ 1}))"
}
# __dsh_select values|keys BEFORE GAP AFTER [OFFSET [LENGTH]] gives shell code that names each, for eval.
function __dsh_select {
  local __dsh_from="${5-0}" __dsh_left="${6--1}" __dsh_gap="$2"
  [ "${6-0}" -ge 0 ] || __dsh_stop 'the length of a slice of an array cannot be negative.'
  [ "$__dsh_from" -ge 0 ] || { __dsh_find_end; __dsh_from=$((__dsh_from + __dsh_end < 0 ? __dsh_end : __dsh_from + __dsh_end)); }
  __dsh_list_keys
  __dsh_out=''
  for __dsh_key in $__dsh_each; do
    [ $# = 4 ] || { [ "$__dsh_key" -ge "$__dsh_from" ] || continue; [ "$((__dsh_left--))" != 0 ] || break; }
    case $1$__dsh_kind:$__dsh_key in
      values*) __dsh_name_slot; __dsh_slot=\${$__dsh_slot} ;;
      keysA:0 | keys[a:]*) __dsh_slot=$__dsh_key ;;
      *) __dsh_slot=\${__dsh_${__dsh_depth}key${__dsh_key}_$__dsh_array} ;;
    esac
    __dsh_out=$__dsh_out$__dsh_gap$__dsh_slot __dsh_gap=$3
  done
  __dsh_out=${__dsh_out:+$__dsh_out$4}
}
# __dsh_join_all values|keys GAP [OFFSET [LENGTH]]
function __dsh_join_all {
  local __dsh_what="$1" __dsh_between="${2:0:1}"
  shift 2
  __dsh_select "$__dsh_what" '' '${__dsh_between}' '' "$@"
  if [ -n "$__dsh_out" ]; then eval "__dsh_out=\"$__dsh_out\""; else unset __dsh_out; fi
}
# __dsh_select_arguments BEFORE GAP AFTER COUNT OFFSET [LENGTH] does for "$@" what __dsh_select does.
function __dsh_select_arguments {
  local __dsh_at="$(($5 < 0 ? $5 + $4 + 1 : $5))" __dsh_left="${6--1}" __dsh_gap="$1"
  [ "${6-0}" -ge 0 ] || __dsh_stop 'the length of a slice of the arguments cannot be negative.'
  while [ "$__dsh_at" -ge 0 ] && [ "$__dsh_at" -le "$4" ] && [ "$((__dsh_left--))" != 0 ]; do
    __dsh_out=$__dsh_out$__dsh_gap\${$((__dsh_at++))} __dsh_gap=$2
  done
  __dsh_out=${__dsh_out:+$__dsh_out$3}
}

# __dsh_read_fields OPTION...
function __dsh_read_fields {
  local __dsh_line __dsh_result=0 __dsh_is_raw="$1"
  shift
  IFS='' read -r "$@" __dsh_line || __dsh_result=$?
  case $__dsh_is_raw:$__dsh_line in :*\\*) __dsh_stop 'here read -a needs -r for a line with a backslash.' ;; esac
  IFS=$__dsh_ifs
  set -- $__dsh_line
  IFS=' '
  __dsh_assign = values "$@"
  return $__dsh_result
}
# __dsh_read_lines ENDING OPTION...
function __dsh_read_lines {
  local __dsh_line __dsh_ending="$1" __dsh_added='' __dsh_is_whole=1
  shift
  __dsh_assign = values
  __dsh_key=0
  while [ -n "$__dsh_is_whole" ]; do
    IFS='' read -r "$@" __dsh_line || { __dsh_is_whole='' __dsh_ending=''; [ -n "$__dsh_line" ] || break; }
    __dsh_name_slot
    eval "$__dsh_slot=\$__dsh_line\$__dsh_ending"
    [ "$((__dsh_key++))" = 0 ] || __dsh_added="$__dsh_added $((__dsh_key - 1))"
  done
  __dsh_set_keys = "$__dsh_added"
}
