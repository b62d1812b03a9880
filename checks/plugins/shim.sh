#!/bin/sh
# Stands first on PATH as node, python or pytest, for a script that has set NODE_OPTIONS or PYTHONPATH anew.
bin=${0%/*}
folder=${bin%/*}

# Off PATH for good, since a version manager's own shim would find this one again.
rest=:$PATH:
while [ "${rest#*:"$bin":}" != "$rest" ]; do rest=${rest%%:"$bin":*}:${rest#*:"$bin":}; done
rest=${rest#:}
PATH=${rest%:}

if [ "${REPROOF_IN_TEST-}" != "$folder" ]; then
  case "${NODE_OPTIONS-} $*" in
    *"$folder/node/"* | *-permission*) ;;
    *) export NODE_OPTIONS="--require \"$folder/node/preload.cjs\"${NODE_OPTIONS:+ $NODE_OPTIONS}" ;;
  esac
  case ${PYTHONPATH-} in
    "$folder/python" | "$folder/python":*) ;;
    *) export PYTHONPATH="$folder/python${PYTHONPATH:+:$PYTHONPATH}" ;;
  esac
fi
exec "${0##*/}" "$@"
