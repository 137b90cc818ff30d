#!/bin/sh
# Starts npuscope's agent from the board's cache, or else stores the one that follows on standard input.
#
#   bootstrap.sh start|replace MACHINE FILE_NAME SIZE SHA256 [MACHINE FILE_NAME SIZE SHA256]...
#
# "replace" asks for the agent even if the cache seems to have it. Lines that start with "npuscope-" are for the host,
# which sends this file without its comment lines and indentation. It must run on BusyBox and on dash.

is_whole() {
    [ "$(($(wc -c <"$1")))" -eq "$agent_size" ] || return 1
    command -v sha256sum >/dev/null || return 0
    sha256sum <"$1" | grep -q "$agent_hash"
}

# The folder must be the user's own, and on a file system that lets programs run.
prepare_folder() (
    umask 77
    mkdir -p "$cache" && [ -O "$cache" ] && : >"$cache/lock" && chmod 700 "$cache/lock" && [ -x "$cache/lock" ]
)

# The other version that was used last stays, so that two versions can take turns. So does any that is running.
remove_old_agents() (
    cd "$cache" || exit
    # shellcheck disable=SC2010 # Only ls sorts by time, and these names are plain.
    ls -t | grep "^agent-" | grep -v "^$agent_name" | sed 1d | while read -r old; do
        grep -qsF "$old" /proc/[0-9]*/cmdline || rm -f "$old"
    done
)

# This is how the host tells a slow link from one that stands still.
report_progress() {
    while sleep 1 && [ -f "$upload" ]; do
        echo "npuscope-received $(wc -c <"$upload")"
    done
}

# A running agent is left undisturbed, as the new file takes its name by renaming.
store_agent() {
    upload=$cache/upload-$$
    report_progress 2>/dev/null &
    if cat >"$upload" && is_whole "$upload" && chmod 700 "$upload" && mv -f "$upload" "$cache/$agent_name"; then
        echo npuscope-installed
    else
        rm -f "$upload"
        echo npuscope-not-stored
    fi
}

# A login script may have left its last line open.
echo
request=$1
shift
board_machine=$(uname -m)
while [ $# -gt 0 ] && [ "$1" != "$board_machine" ]; do
    shift 4
done
if [ $# -eq 0 ]; then
    echo "npuscope-unsupported $board_machine"
    exit
fi
agent_name=$2
agent_size=$3
agent_hash=$4

for cache in "$NPUSCOPE_CACHE" "${XDG_CACHE_HOME:-$HOME/.cache}/npuscope" \
    "/var/tmp/npuscope-$USER" "/tmp/npuscope-$USER"; do
    case $cache in
    "") continue ;;
    /*) ;;
    *) cache=$PWD/$cache ;;
    esac
    if [ "$request" = start ] && [ -O "$cache" ] && [ -x "$cache/$agent_name" ] && is_whole "$cache/$agent_name"; then
        touch -c "$cache/$agent_name" 2>/dev/null
        echo "npuscope-cache $cache"
        # shellcheck disable=SC2086 # The launcher is a command with its arguments.
        exec $NPUSCOPE_LAUNCHER "$cache/$agent_name" "$cache"
    fi
    if prepare_folder 2>/dev/null; then
        remove_old_agents 2>/dev/null
        echo "npuscope-missing $board_machine $cache"
        store_agent
        exit
    fi
done
echo npuscope-no-folder
