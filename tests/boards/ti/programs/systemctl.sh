#!/bin/sh
# Stands in for systemctl, with the demo as its one unit. It logs each call.
set -eu
echo "$*" >>"$NPUSCOPE_SYSROOT/run/stand-in/systemctl.log"

verb='' unit='' say=echo
for argument; do
    case $argument in
    -q | --quiet) say=: ;;
    -*) ;;
    *) if [ -z "$verb" ]; then verb=$argument; else unit=${argument%.service}; fi ;;
    esac
done

case "$verb $unit" in
"start edgeai-init" | "stop edgeai-init")
    "$NPUSCOPE_SYSROOT/opt/edgeai-gst-apps/init_script.sh"
    "$NPUSCOPE_SYSROOT/usr/bin/edgeai-demo" "$verb"
    ;;
"is-active "*)
    if [ "$unit" = edgeai-init ] && [ -e "$NPUSCOPE_SYSROOT/run/stand-in/edgeai-init-active" ]; then
        $say active
    else
        $say inactive
        exit 3
    fi
    ;;
*)
    echo "Failed to $verb $unit.service: Unit $unit.service not found." >&2
    exit 5
    ;;
esac
