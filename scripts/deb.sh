#!/bin/sh
# Packs what `make deb` has staged in BUILD/deb/debian/hotspan.
#   scripts/deb.sh BUILD VERSION
set -eu
umask 022

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "make deb needs the package dpkg-dev: scripts/setup.sh dpkg-dev" >&2
    exit 1
fi

version=$2
architecture=$(dpkg --print-architecture)
package=hotspan_${version}_$architecture.deb
root=debian/hotspan
cd "$1/deb"

strip --strip-unneeded $root/usr/bin/hotspan $root/usr/lib/*/libhotspan.so."$version"
strip --strip-debug $root/usr/lib/*/libhotspan.a
gzip -9n $root/usr/share/man/man1/hotspan.1
mv $root/usr/share/doc/hotspan/LICENSE $root/usr/share/doc/hotspan/copyright

# dpkg-shlibdeps wants to stand in a source package.
echo 'Source: hotspan' >debian/control
mkdir $root/DEBIAN
depends=$(dpkg-shlibdeps -O $root/usr/bin/hotspan $root/usr/lib/*/libhotspan.so."$version")

cat >$root/DEBIAN/control <<CONTROL
Package: hotspan
Version: $version
Architecture: $architecture
Maintainer: hotspan maintainers <maintainers@hotspan.invalid>
Installed-Size: $(du -sk $root/usr | cut -f1)
Depends: ${depends#shlibs:Depends=}
Suggests: nodejs
Section: devel
Priority: optional
Description: say where the time went in a CPU profile or a trace
 hotspan reads V8 .cpuprofile and Trace Event files of any size, in bounded
 memory. This package has the command, the C library and the manual.
CONTROL
echo "libhotspan ${version%%.*} hotspan (>= $version)" >$root/DEBIAN/shlibs
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
(cd $root && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)

dpkg-deb --root-owner-group --build $root "../$package" >/dev/null
echo "built $1/$package"
