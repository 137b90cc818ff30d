#!/usr/bin/env bash
# Makes build/packages/npuscope_VERSION_ARCHITECTURE.deb, for the Debian release that it runs on.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

packaging/setup.sh package
./run build
umask 022
cpack --config build/CPackConfig.cmake -B build/packages
rm -rf build/packages/_CPack_Packages
