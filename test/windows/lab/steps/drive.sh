#!/usr/bin/env bash
# Has Wine set up drive C: and a registry. All sessions share the drive, and each copies the registry.

rm -rf "$LAB"/{drive_c,registry,locale}
mkdir "$LAB"/{registry,locale} prefix
localedef -i zh_CN -f UTF-8 "$LAB/locale/zh_CN.UTF-8"

export WINEPREFIX=$PWD/prefix
"$SOURCE/wine.sh" run cmd /c ver
"$SOURCE/wine.sh" stop

mv prefix/drive_c "$LAB/drive_c"
mv prefix/*.reg "$LAB/registry"
# Keeps a session from setting the shared drive up again.
echo disable >"$LAB/registry/.update-timestamp"
