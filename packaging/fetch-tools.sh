#!/usr/bin/env bash
# Fetches pinned Python tools and runtimes into a folder. The requirement files lie beside this script, in a checkout
# and in an installed copy alike. A copy of each in the folder marks it as done, so a changed pin is fetched again.
#   fetch-tools.sh FOLDER           what the programs need: Vela, the runtimes, and the example's packages
#   fetch-tools.sh FOLDER ITEM...   python:NAME for NAME-tools.txt, tflite:MACHINE or onnx:MACHINE
# Each step is a line of standard output, which the programs show as progress.
set -euo pipefail

mkdir -p "${1:?usage: fetch-tools.sh FOLDER [ITEM...]}"
tools=$(cd "$1" && pwd)
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
items=("${@:2}")
# The last is for boards without an ONNX Runtime of their own.
((${#items[@]})) || items=(python:build "tflite:$(uname -m)" "onnx:$(uname -m)" onnx:aarch64)

pip() {
    "$tools/python/bin/python" -m pip --quiet --disable-pip-version-check "$@"
}

# An upgrade of the system's Python leaves an environment that no longer finds its packages.
make_environment() {
    local python=/usr/bin/python3
    "$tools/python/bin/python" -c 'import pip' 2>/dev/null && return
    [[ -x $python ]] || python=python3
    if ! "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "Python 3.11 or later is needed, with its venv module (the package python3-venv)." >&2
        exit 1
    fi
    echo "Making a Python environment"
    "$python" -m venv --clear "$tools/python"
}

install_python_tools() {
    local requirements=$here/$1-tools.txt
    cmp -s "$requirements" "$tools/python/$1-tools.txt" && return
    echo "Installing $(cut -d= -f1 "$requirements" | xargs)"
    pip install --requirement "$requirements"
    cp "$requirements" "$tools/python"
}

# Takes one library out of a wheel: fetch_library NAME MACHINE PLATFORM PATH_IN_WHEEL
fetch_library() {
    local requirements=$here/$1-runtime.txt folder=$tools/$1/$2 file=${4##*/}
    [[ -f $folder/$file ]] && cmp -s "$requirements" "$folder/$1-runtime.txt" && return
    echo "Fetching $file for $2"
    rm -rf "$folder"
    pip download --no-deps --require-hashes --only-binary :all: --python-version 3.11 --platform "$3_$2" \
        --requirement "$requirements" --dest "$folder/wheel"
    "$tools/python/bin/python" -m zipfile --extract "$folder"/wheel/*.whl "$folder/wheel"
    mv "$folder/wheel/$4"* "$folder/$file"
    rm -rf "$folder/wheel"
    cp "$requirements" "$folder"
}

# A second copy waits for the first.
exec 9<"$tools"
flock 9

make_environment
for item in "${items[@]}"; do
    case $item in
    python:*) install_python_tools "${item#*:}" ;;
    tflite:*) fetch_library tflite "${item#*:}" manylinux_2_27 litert_lm/liblitert-lm.so ;;
    onnx:*) fetch_library onnx "${item#*:}" manylinux_2_28 onnxruntime/capi/libonnxruntime.so ;;
    *)
        echo "There is no item \"$item\"." >&2
        exit 2
        ;;
    esac
done
