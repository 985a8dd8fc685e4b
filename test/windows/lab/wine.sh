#!/usr/bin/env bash
# wine.sh run PROGRAM [ARG...] | wine.sh stop
# Runs a Windows program in the session at $WINEPREFIX with the Wine in $LAB, or ends that session and no other.
# LAB_LOCALE=zh_CN.UTF-8 gives code page 936. LAB_DOTNET=1 lets .NET programs load.
set -eu

export WINESERVER=${LAB:?}/wine/usr/lib/wine/wineserver
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
# Debian's Wine aborts when TMPDIR is set.
unset DISPLAY WAYLAND_DISPLAY SHELL LANG TMPDIR
wine=(env LOCPATH="$LAB/locale" LC_ALL="${LAB_LOCALE:-C.UTF-8}" "$LAB/wine/usr/lib/wine/wine64")

# Apart from the program, or Wine's services would hold its pipes open. An abandoned session ends after a minute.
start_services() {
  flock 9
  if "$WINESERVER" -p60 9>&-; then "${wine[@]}" wineboot 9>&-; fi
}

case $1 in
  run)
    start_services </dev/null &>"${WINEPREFIX:?}/boot.log" 9>"$WINEPREFIX/boot.lock"
    [[ -z ${LAB_DOTNET-} ]] || WINEDLLOVERRIDES=${WINEDLLOVERRIDES#mscoree,}
    exec "${wine[@]}" "${@:2}"
    ;;
  stop)
    # The server notes here the folder that it made for its socket, and leaves that folder behind.
    [[ -s ${WINEPREFIX:?}/wineserver ]] && socket_folder=/tmp/$(<"$WINEPREFIX/wineserver")
    if [[ -e $WINEPREFIX/boot.lock ]] && "$WINESERVER" -k; then "$WINESERVER" -w; fi
    if [[ ${socket_folder-} == /tmp/wine-* ]]; then rm -rf "$socket_folder"; fi
    ;;
esac
