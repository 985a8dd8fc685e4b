#!/usr/bin/env bash
# Checks for the programs that the other steps need. As root, it installs the missing Debian packages.

packages=(gcc libc6-dev dpkg-dev autoconf autotools-dev flex bison patchelf locales gcc-mingw-w64-x86-64-win32)

if ! command -v micromamba; then
  echo 'The lab takes MSYS2 from conda-forge. Install micromamba and run this again.'
  exit 1
fi
dpkg -s "${packages[@]}" >/dev/null && exit
if ((EUID != 0)); then
  echo "The lab is built on Debian 12 and needs: sudo apt-get install ${packages[*]}"
  exit 1
fi
apt-get update
apt-get install --yes --no-install-recommends "${packages[@]}"
