#!/bin/sh
# edgeai-demo start|launch|stop: makes or removes the traces of TI's demo. Its process exists only in the board's /proc.
# `start` is the systemd unit's, with a model on show. `launch` is `edgeai-launcher.sh start`, with only the menu.
set -eu
id=812
process=$NPUSCOPE_SYSROOT/proc/$id
pid_file=$NPUSCOPE_SYSROOT/var/run/edgeai-gui-app.pid
unit_state=$NPUSCOPE_SYSROOT/run/stand-in/edgeai-init-active

if [ "$1" = stop ]; then
    rm -rf "$process" "$pid_file" "$unit_state"
    exit
fi
mkdir -p "$process"
echo edgeai-gui-app >"$process/comm"
printf '%s\0' /usr/bin/edgeai-gui-app -platform linuxfb >"$process/cmdline"
echo 'aaaab0a00000-aaaab0c00000 r-xp 00000000 b3:62 2101                       /usr/bin/edgeai-gui-app' >"$process/maps"
if [ "$1" = start ]; then
    cat >>"$process/maps" <<MAPS
ffff8c000000-ffff8c900000 r-xp 00000000 b3:62 5310                       /usr/lib/libtivision_apps.so.11.0.0
ffff8d000000-ffff8d020000 r-xp 00000000 b3:62 5377                       /usr/lib/libvx_tidl_rt.so.1.0
MAPS
    touch "$unit_state"
fi
echo "$id" >"$pid_file"
