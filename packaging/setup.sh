#!/usr/bin/env bash
# Installs whatever is missing for one purpose: build, test or lint. Each includes the ones before it.
# System packages come from Debian; Python tools and runtimes go into .deps in the checkout.
set -euo pipefail

purpose=${1:?usage: setup.sh build|test|lint}
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
deps=$(dirname "$here")/.deps

packages=(
    ca-certificates ccache cmake flatbuffers-compiler fonts-inter g++ libflatbuffers-dev libfmt-dev libgl-dev
    libprotozero-dev libpugixml-dev libqt6opengl6-dev libqt6svg6 libssh-dev libyaml-cpp-dev ninja-build
    qt6-svg-dev libxlsxwriter-dev libzip-dev fonts-liberation
    nlohmann-json3-dev pkgconf python3 python3-venv qt6-base-dev qt6-charts-dev qt6-qpa-plugins
)
[[ $(uname -m) == aarch64 ]] || packages+=(g++-aarch64-linux-gnu)
[[ $purpose == build ]] || packages+=(
    gstreamer1.0-plugins-base gstreamer1.0-tools fonts-vlgothic libreoffice-impress librsvg2-bin poppler-utils
    dropbear-bin libnss-wrapper libpam-wrapper openssh-client openssh-server qemu-user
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

pip() {
    "$deps/python/bin/python" -m pip --quiet --disable-pip-version-check "$@"
}

# A copy of each requirements file marks it as done, so a changed pin is installed again.
install_python_tools() {
    local requirements=$here/$1 python=/usr/bin/python3
    cmp -s "$requirements" "$deps/python/$1" && return
    echo "Installing the Python tools in packaging/$1" >&2
    [[ -x $python ]] || python=python3
    [[ -x $deps/python/bin/pip ]] || "$python" -m venv "$deps/python"
    pip install --requirement "$requirements"
    cp "$requirements" "$deps/python/$1"
}

# Takes one library out of a wheel: fetch_library NAME MACHINE PLATFORM PATH_IN_WHEEL FILE_NAME
fetch_library() {
    local requirements=$here/$1-runtime.txt folder=$deps/$1/$2
    cmp -s "$requirements" "$folder/$1-runtime.txt" && return
    echo "Fetching $5 for $2" >&2
    rm -rf "$folder"
    pip download --no-deps --require-hashes --only-binary :all: --python-version 3.11 --platform "$3_$2" \
        --requirement "$requirements" --dest "$folder/wheel"
    "$deps/python/bin/python" -m zipfile --extract "$folder"/wheel/*.whl "$folder/wheel"
    mv "$folder/wheel/$4"* "$folder/$5"
    rm -rf "$folder/wheel"
    cp "$requirements" "$folder"
}

fetch_runtimes() {
    fetch_library tflite "$1" manylinux_2_27 litert_lm/liblitert-lm.so liblitert-lm.so
    fetch_library onnx "$1" manylinux_2_28 onnxruntime/capi/libonnxruntime.so libonnxruntime.so
}

{
    install_packages
    install_python_tools build-tools.txt
    fetch_runtimes "$(uname -m)"
    # A board without ONNX Runtime is given this one.
    fetch_library onnx aarch64 manylinux_2_28 onnxruntime/capi/libonnxruntime.so libonnxruntime.so
    [[ $purpose == build ]] || fetch_runtimes aarch64
    [[ $purpose == build ]] || install_python_tools test-tools.txt
    [[ $purpose != lint ]] || install_python_tools lint-tools.txt
} >&2
