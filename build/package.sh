#!/bin/sh
# Builds one system's packages into build/packages. `make packages` runs it, and sets TAGS and WAILS.
set -eu
umask 022
cd "$(dirname "$0")/.."

version=$(sed -n 's/.*"productVersion": "\(.*\)".*/\1/p' wails.json)
out=$PWD/build/packages
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$out"

# The screens are built already, there are no bindings, and go.mod stays as it is.
wails() { "$WAILS" build -s -skipbindings -m -nosyncgomod -trimpath "$@"; }

# The tarball is the .deb's /usr, to unpack into ~/.local or /usr/local.
linux() {
	arch=$(go env GOARCH)
	root=$stage/debian/wicket
	usr=$root/usr
	go build -trimpath -ldflags='-s -w' -tags "$TAGS" -o "$usr/bin/wicket" .
	install -Dm644 build/linux/wicket.desktop "$usr/share/applications/wicket.desktop"
	install -Dm644 build/appicon.svg "$usr/share/icons/hicolor/scalable/apps/wicket.svg"
	install -Dm644 app/desktop/icon.png "$usr/share/icons/hicolor/192x192/apps/wicket.png"
	install -Dm644 build/linux/wicket.service "$usr/share/systemd/user/wicket.service"
	install -Dm644 -t "$usr/share/doc/wicket" README.md CHANGELOG.md
	install -Dm644 -t "$usr/share/doc/wicket/docs" docs/*.*
	tar -C "$usr" --owner=0 --group=0 -czf "$out/wicket-$version-linux-$arch.tar.gz" bin share

	mkdir -p "$usr/lib" "$root/DEBIAN"
	mv "$usr/share/systemd" "$usr/lib/"
	echo 'Source: wicket' >"$stage/debian/control" # dpkg-shlibdeps wants one
	libraries=$(cd "$stage" && dpkg-shlibdeps -O "$usr/bin/wicket")
	arch=$(dpkg --print-architecture)
	cat - build/linux/control >"$root/DEBIAN/control" <<-END
		Package: wicket
		Version: $version
		Architecture: $arch
		Installed-Size: $(du -sk "$usr" | cut -f1)
		Depends: ${libraries#shlibs:Depends=}, ca-certificates
	END
	dpkg-deb --root-owner-group -Zgzip --build "$root" "$out/wicket_${version}_$arch.deb"
}

windows() {
	wails -platform windows/amd64 -o wicketw.exe
	wails -platform windows/amd64 -o wicket.exe -windowsconsole
	makensis -V2 -WX "-DVERSION=$version" "-DOUT=$out/wicket-$version-windows-amd64-setup.exe" build/windows/installer.nsi
}

macos() {
	wails -platform darwin/universal
	ditto -c -k --keepParent build/bin/wicket.app "$out/wicket-$version-macos.zip"
}

case ${1-} in
linux | windows | macos) "$1" ;;
*) echo "usage: $0 linux|windows|macos" >&2 && exit 2 ;;
esac
