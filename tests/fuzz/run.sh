#!/usr/bin/env bash
# Fuzzes each parser, or those that are named: run.sh SECONDS [TARGET...]. It needs the `fuzz` preset's build.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../build-fuzz" || exit 2

seconds=$1
shift
(($# > 0)) || mapfile -t targets < <(bin/fuzzer 2>/dev/null)
status=0
for target in "${targets[@]}" "$@"; do
    mkdir -p "fuzz/$target"
    if NPUSCOPE_FUZZ=$target bin/fuzzer -max_total_time="$seconds" -timeout=20 -entropic=0 \
        -artifact_prefix="fuzz/$target-" "fuzz/$target" >"fuzz/$target.log" 2>&1; then
        echo "$target: $(tail -n 1 "fuzz/$target.log")"
    else
        echo "$target failed: see $PWD/fuzz/$target.log"
        status=1
    fi
done
exit $status
