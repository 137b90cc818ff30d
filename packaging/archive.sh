#!/usr/bin/env bash
# Makes build/packages/npuscope-VERSION-MACHINE.tar.gz, which runs from any folder and carries every library but glibc.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

packaging/setup.sh package
./run build
umask 022

name=$(build/bin/npuscope-cli --version | tr ' ' -)-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
top=$stage/$name
licences=$top/share/doc/npuscope/licences
qt_plugins=$(qtpaths6 --query QT_INSTALL_PLUGINS)

# Debian records a library under /usr/lib or under /lib, which are one folder.
carry_licence() {
    local path package
    path=$(realpath "$1")
    package=$({ dpkg-query --search "$path" || dpkg-query --search "${path#/usr}"; } 2>/dev/null | sed 's/: .*//')
    cp "/usr/share/doc/${package%:*}/copyright" "$licences/${package%:*}.copyright"
    dpkg-query --show --showformat '${source:Package}=${source:Version}\n' "$package" >>"$licences/sources.txt"
}

cmake --install build --prefix "$top" --strip >/dev/null

# There is no OpenGL plug-in, so the system's graphics drivers never meet the carried libraries.
for plugin in iconengines/libqsvgicon imageformats/libq{gif,ico,jpeg,svg} platforms/libq{offscreen,xcb} \
    platforminputcontexts/libcomposeplatforminputcontextplugin; do
    install -D -m 644 "$qt_plugins/$plugin.so" "$top/plugins/$plugin.so"
    carry_licence "$qt_plugins/$plugin.so"
done
printf '[Paths]\nPrefix = ..\nPlugins = plugins\n' >"$top/bin/qt.conf"

glibc='/(ld-linux[^/]*|lib(c|dl|m|mvec|pthread|resolv|rt|util)\.so[^/]*)$'
libraries=$(ldd "$top"/bin/npuscope* "$top"/plugins/*/*.so | awk '$2 == "=>" { print $3 }' | grep -Ev "$glibc")
while read -r library; do
    install -D -m 644 "$library" "$top/lib/${library##*/}"
    carry_licence "$library"
done < <(sort -u <<<"$libraries")
sort -u -o "$licences/sources.txt" "$licences/sources.txt"
cp /usr/share/common-licenses/* "$licences"

# Unlike RUNPATH, RPATH also serves the libraries' own needs; unlike LD_LIBRARY_PATH, child processes do not inherit it.
patchelf --force-rpath --set-rpath "\$ORIGIN/../lib" "$top"/bin/npuscope*

needed=$(objdump -p "$top"/bin/npuscope* "$top"/lib/* "$top"/plugins/*/*.so | grep -oP ' GLIBC_\K[0-9.]+' | sort -uV)
mkdir -p build/packages
tar --create --gzip --owner 0 --group 0 --file "build/packages/$name.tar.gz" --directory "$stage" "$name"
echo "build/packages/$name.tar.gz needs glibc ${needed##*$'\n'} or later."
