# What a helper shell runs to end another shell's processes. It needs only builtins and sleep, and ps where there is no
# /proc. command/script.ts fills it in.
# shellcheck shell=sh disable=SC2086,SC2153

# Sets table to one pid:parent:group for each process.
list_processes() {
  [ -z "$ZSH_VERSION" ] || emulate sh
  table=
  if [ -r /proc/$$/stat ]; then
    for file in /proc/[0-9]*/stat; do
      # Older Cygwin ends the file without a newline, so read fails though it has read the line.
      line=
      read -r line <"$file"
      [ -n "$line" ] || continue
      set -f -- ${line##*") "}
      table="$table ${line%% *}:$2:$3"
    done
  else
    table=$(ps -A -o pid= -o ppid= -o pgid= | while read -r pid parent group; do echo "$pid:$parent:$group"; done)
  fi
}

# Sets victims to the descendants of root and the members of the group called doomed, less the spared.
find_victims() {
  list_processes
  victims='' previous=none
  while [ "$victims" != "$previous" ]; do
    previous=$victims
    for row in $table; do
      pid=${row%%:*} group=${row##*:} parent=${row#*:}
      case " $root $spared $$ $victims" in *" $pid "*) continue ;; esac
      case " $root $victims" in *" ${parent%:*} "*) ;; *) [ "$group" = "$doomed" ] || continue ;; esac
      victims="$victims$pid "
    done
  done
}

end_victims() {
  [ -n "$victims" ] || exit
  kill -TERM $victims
  sleep 0.2
  kill -KILL $victims
}

# Stops a persistent shell's command, and spares the shell and its earlier background children.
interrupt() {
  root="$SHELL_PID" spared="$SPARED" doomed=''
  kill -USR2 $root || exit
  find_victims
  end_victims
}

# Ends a shell, its descendants, and the orphans in its process group.
kill_tree() {
  root="$SHELL_PID" spared='' doomed="$SHELL_PID"
  find_victims
  victims="$root $victims"
  end_victims
}
