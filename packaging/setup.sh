#!/usr/bin/env bash
# Installs whatever is missing for one purpose: build, package, test or lint. All include build; lint includes test.
# System packages come from Debian; Python tools and runtimes go into .deps in the checkout.
set -euo pipefail

purpose=${1:?usage: setup.sh build|package|test|lint}
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
deps=$(dirname "$here")/.deps

packages=(
    ca-certificates ccache cmake flatbuffers-compiler fonts-inter fonts-liberation g++ libflatbuffers-dev libfmt-dev
    libgl-dev libigraph-dev libprotozero-dev libpugixml-dev libssh-dev libxlsxwriter-dev libyaml-cpp-dev libzip-dev
    ninja-build nlohmann-json3-dev openssh-client pkgconf python3 python3-venv qt6-base-dev qt6-charts-dev
    qt6-qpa-plugins qt6-svg-dev
)
# Debian 13 has Qt's OpenGL headers in qt6-base-dev, and the SVG plug-ins in a package of their own.
if grep -qsE '^VERSION_CODENAME=(bookworm|noble)$' /etc/os-release; then
    packages+=(libqt6opengl6-dev)
else
    packages+=(qt6-svg-plugins)
fi
[[ $(uname -m) == aarch64 ]] || packages+=(g++-aarch64-linux-gnu)
[[ $purpose != package ]] || packages+=(dpkg-dev file patchelf)
[[ $purpose != test && $purpose != lint ]] || packages+=(
    busybox chromium dropbear-bin fonts-vlgothic gir1.2-gst-plugins-base-1.0 gstreamer1.0-plugins-base
    gstreamer1.0-tools libnss-wrapper libpam-wrapper libreoffice-impress librsvg2-bin openssh-server poppler-utils
    python3-gi qemu-user time
)
# The desktop on which tst_tutorial works the real window.
[[ $purpose != test && $purpose != lint ]] || packages+=(
    at-spi2-core dbus-daemon gir1.2-atspi-2.0 libglib2.0-bin xdotool xvfb
)
[[ $purpose != lint ]] || packages+=(clang clang-format clang-tidy git libclang-rt-dev shellcheck)

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed for you. Needed: ${packages[*]}" >&2
        return
    fi
    local missing=() package as_root=()
    for package in "${packages[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

{
    install_packages
    "$here/fetch-tools.sh" "$deps"
    if [[ $purpose == test || $purpose == lint ]]; then
        "$here/fetch-tools.sh" "$deps" tflite:aarch64 python:test
        for python in oldest:3.8 runtimes:3.14 newest:3.15; do
            "$deps/python/bin/python" "$here/fetch_python.py" "${python#*:}" "$here/${python%:*}-python.txt" \
                "$deps/python-${python%:*}"
        done
    fi
    [[ $purpose != lint ]] || "$here/fetch-tools.sh" "$deps" python:lint
} >&2
