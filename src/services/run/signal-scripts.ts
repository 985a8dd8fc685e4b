// Scripts for a helper shell. They need only builtins and `sleep`, and `ps` where there is no /proc.

/** Stops the command that a persistent shell is running, and spares the shell and its earlier background children. */
export function interruptScript(shellPid: number, spared: number[]): string {
  return `kill -USR2 ${shellPid} || exit
${findVictims(shellPid, spared, '')}
${END_VICTIMS}`
}

/** Ends a shell, its descendants, and the orphans in its process group. */
export function killScript(shellPid: number): string {
  return `${findVictims(shellPid, [], String(shellPid))}
victims="${shellPid} $victims"
${END_VICTIMS}`
}

const END_VICTIMS = `[ -n "$victims" ] || exit
kill -TERM $victims
sleep 0.2
kill -KILL $victims`

/** Older Cygwin ends a `stat` file without a newline, so `read` fails though it has read the line. */
function findVictims(root: number, spared: number[], group: string): string {
  return `[ -z "$ZSH_VERSION" ] || emulate sh
table=
if [ -r /proc/$$/stat ]; then
  for file in /proc/[0-9]*/stat; do
    line=; read -r line <"$file"; [ -n "$line" ] || continue
    set -f -- \${line##*") "}
    table="$table \${line%% *}:$2:$3"
  done
else
  table=$(ps -A -o pid= -o ppid= -o pgid= | while read -r pid parent group; do echo "$pid:$parent:$group"; done)
fi
victims= previous=none
while [ "$victims" != "$previous" ]; do
  previous=$victims
  for row in $table; do
    pid=\${row%%:*} group=\${row##*:} parent=\${row#*:}
    case " ${[root, ...spared].join(' ')} $$ $victims" in *" $pid "*) continue;; esac
    case " ${root} $victims" in *" \${parent%:*} "*) ;; *) [ "$group" = "${group}" ] || continue;; esac
    victims="$victims$pid "
  done
done`
}
