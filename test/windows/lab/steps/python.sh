#!/usr/bin/env bash
# Installs Python's Windows build as C:\python: a native program whose output follows the code page.

python=$LAB/drive_c/python

CONDA_OVERRIDE_WIN=10 micromamba create --yes --prefix "$PWD/python" --platform win-64 --channel conda-forge python=3.13
rm -rf "$python"
cp -rL python "$python"
# Wine's own C runtime is the one that fits Wine.
rm -f "$python"/{ucrtbase,api-ms-win-*}.dll
