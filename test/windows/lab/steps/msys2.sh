#!/usr/bin/env bash
# Installs MSYS2's bash where Git for Windows would be, laid out and configured like it.

git="$LAB/drive_c/Program Files/Git"

CONDA_OVERRIDE_WIN=10 micromamba create --yes --prefix "$PWD/msys2" --platform win-64 --channel conda-forge \
  m2-msys2-runtime=3.6.1.4 m2-bash=5.2.037.2 m2-gawk
rm -rf "$git"
cp -rL msys2/Library "$git"
cd "$git" || exit

mkdir -p bin cmd mingw64/bin tmp dev/shm dev/mqueue
rm etc/post-install/*
printf '%s\n' 'none / cygdrive binary,posix=0,noacl,user 0 0' 'none /tmp usertemp binary,posix=0,noacl 0 0' >etc/fstab
sed -i 's/^db_home:.*/db_home: env windows/' etc/nsswitch.conf
sed -i 's/MSYS2_PATH_TYPE:-minimal/MSYS2_PATH_TYPE:-inherit/' etc/profile

# Blank the text of a harmless warning that the runtime prints on stderr under Wine.
perl -0777 -pi -e 's/C(?=ygwin WARNING:\n  Couldn.t compute FAST_CWD)/\0/' usr/bin/msys-2.0.dll

# Linux turns on protection keys where the CPU has them, and the size of its saved state is then no multiple of 64.
# This runtime's signal entry assumes that it is, and crashes. In place of `size + 0x48`, reserve `(size | 63) + 0x49`.
perl -0777 -pi -e 'BEGIN { ($old, $new) = map { pack "H*", tr/ //dr } splice @ARGV, 0, 2 }
  s/\Q$old\E/$new/ or die "the signal entry has changed\n"' \
  'b80d000000 31c9 0fa2 4889d9 4883c348' \
  '6a0d58     31c9 0fa2 89d9   83cb3f 83c349 90' usr/bin/msys-2.0.dll

cp "$SOURCE"/stand-ins/* usr/bin
x86_64-w64-mingw32-gcc -O1 -s -municode "$SOURCE/src/launcher.c" -o bin/bash.exe -lshlwapi
