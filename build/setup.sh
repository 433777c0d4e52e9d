#!/bin/sh
# Installs the system packages that are missing for building the window ("desktop"),
# building the packages ("packages") or running every test ("test"). It installs
# only on Debian and its derivatives; elsewhere it says what is needed.
set -eu

missing=

# need PACKAGE COMMAND...: the Debian package is missing if the command fails.
need() {
	package=$1
	shift
	"$@" >/dev/null 2>&1 || missing="$missing $package"
}

has_font() { fc-list "$1" | grep -q .; }

# Only Debian's packaging is known to keep these apart from the libraries.
has_package() {
	! command -v dpkg-query || dpkg-query -W -f '${Status}' "$1" | grep -q 'ok installed'
}

find_missing() {
	missing=
	need build-essential command -v cc
	need pkg-config command -v pkg-config
	need libgtk-3-dev pkg-config --exists gtk+-3.0
	need libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
	if [ "$1" = packages ]; then
		need dpkg-dev command -v dpkg-shlibdeps
		need nsis command -v makensis
	fi
	[ "$1" = test ] || return 0
	need chromium command -v chromium
	need git command -v git
	need python3-venv python3 -c 'import ensurepip'
	need openssl command -v openssl
	need dovecot-imapd test -x /usr/lib/dovecot/imap-login
	need xvfb command -v Xvfb
	need xdotool command -v xdotool
	need dbus-daemon command -v dbus-daemon
	need gnome-keyring command -v gnome-keyring-daemon
	need glib-networking has_package glib-networking
	need fontconfig command -v fc-list
	need fonts-dejavu-core has_font 'DejaVu Sans'
	need fonts-liberation has_font 'Liberation Sans'
}

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

case ${1-} in
desktop | packages | test) ;;
*) fail "usage: $0 desktop|packages|test" ;;
esac

case $(uname -s) in
Linux) ;;
Darwin)
	xcode-select -p >/dev/null 2>&1 || fail "The window needs Apple's command line tools. Run: xcode-select --install"
	[ "$1" != test ] || command -v chromium >/dev/null || fail "The browser tests need chromium on PATH."
	exit 0
	;;
*) fail "make builds the window on Linux and macOS. On Windows, run: wails build" ;;
esac

find_missing "$1"
[ -n "$missing" ] || exit 0

command -v apt-get >/dev/null || fail \
	"Install your system's equivalents of these Debian packages, then try again:$missing" \
	"For the window on Fedora: sudo dnf install gcc pkgconf gtk3-devel webkit2gtk4.1-devel" \
	"For the window on Arch:   sudo pacman -S base-devel gtk3 webkit2gtk-4.1"

sudo=
if [ "$(id -u)" -ne 0 ]; then
	command -v sudo >/dev/null || fail "As root, run: apt-get install$missing"
	sudo=sudo
fi

# The tests start a Dovecot of their own, so one that is new here must not run as a service.
new_dovecot=
case $missing in *dovecot*) [ -e /usr/sbin/dovecot ] || new_dovecot=yes ;; esac
policy=/usr/sbin/policy-rc.d # asked before a package starts a service; one that exists has the last word
if [ -n "$new_dovecot" ] && [ ! -e $policy ]; then
	trap '$sudo rm -f $policy' EXIT
	trap 'exit 1' HUP INT TERM
	printf '%s\n' '#!/bin/sh' 'case $* in *dovecot*) exit 101 ;; esac' | $sudo tee $policy >/dev/null
	$sudo chmod 755 $policy
fi

echo "Installing$missing"
$sudo apt-get update -qq || echo "Some package lists could not be updated; trying with those at hand." >&2
# shellcheck disable=SC2086 # a list of names
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
[ -z "$new_dovecot" ] || $sudo /usr/sbin/update-rc.d dovecot disable # nor at boot, under systemd either

find_missing "$1"
[ -z "$missing" ] || fail "Installed, but still not found:$missing" "Check PATH and PKG_CONFIG_PATH."
