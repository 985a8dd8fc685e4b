#!/usr/bin/env bash
# Installs PowerShell 7's Windows build as C:\powershell. Only a session that asks for it has it on PATH.

CONDA_OVERRIDE_WIN=10 micromamba create --yes --no-deps --prefix "$PWD/env" --platform win-64 --channel conda-forge powershell=7.5.4
rm -rf "$LAB/drive_c/powershell"
cp -rL env/powershell "$LAB/drive_c/powershell"
