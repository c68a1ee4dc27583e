#!/usr/bin/env bash
# usage: wine.sh PREFIX PROGRAM ARGUMENT...
# Runs a Windows program in a Wine prefix of the tests' own, and leaves no server behind.
WINEPREFIX=$(realpath -m "$1")
shift
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
unset DISPLAY
exec 9>"$WINEPREFIX.lock"
flock 9

trap 'wineserver --kill' EXIT
wine "$@" 9>&-
