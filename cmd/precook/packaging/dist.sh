#!/usr/bin/env bash
# Makes the release files in dist/. Run it as "make dist". The same commit and
# the same Go give the same bytes.
set -euo pipefail
umask 022

readonly here=cmd/precook/packaging
readonly commit=${1:?the commit to name in --version}
readonly targets=${TARGETS:-linux/amd64 linux/arm64 windows/amd64 windows/arm64 darwin/amd64 darwin/arm64}
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
export SOURCE_DATE_EPOCH TZ=UTC LC_ALL=C
# A later commit must be a later version to dpkg.
version=$(date -d "@$SOURCE_DATE_EPOCH" +%Y.%m.%d.%H%M%S)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

add_manual() {
	mkdir -p "$1"
	cp -r README.md docs "$1"
	cp "$stage/THIRD-PARTY.txt" "$1"
}

# The licences of the libraries ask to travel with the binary.
list_licences() {
	local module folder target
	{
		echo "Go $(go env GOROOT)"
		for target in $targets; do
			GOOS=${target%/*} go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/precook
		done
	} | sort -u | while read -r module folder; do
		printf '\n==== %s\n\n' "$module"
		find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) -print0 | sort -z | xargs -0 -r cat
	done
}

make_archive() {
	local os=$1 name=$2
	add_manual "$stage/$name"
	find "$stage/$name" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
	if [[ $os == windows ]]; then
		(cd "$stage" && find "$name" -type f | sort | zip -qX -@ -) >"dist/$name.zip"
	else
		tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner -c "$name" | gzip -n >"dist/$name.tar.gz"
	fi
}

make_deb() {
	local arch=$1 binary=$2 root=$stage/deb-$1 script
	install -D "$binary" "$root/usr/bin/precook"
	install -Dm644 $here/precook.service "$root/lib/systemd/system/precook.service"
	install -Dm644 $here/precook.default "$root/etc/default/precook"
	add_manual "$root/usr/share/doc/precook"
	for script in postinst prerm postrm; do
		install -D "$here/$script" "$root/DEBIAN/$script"
	done
	echo /etc/default/precook >"$root/DEBIAN/conffiles"
	sed "s/@VERSION@/$version/; s/@ARCH@/$arch/" $here/control >"$root/DEBIAN/control"
	dpkg-deb --root-owner-group -Zgzip --build "$root" "dist/precook_${version}_$arch.deb" >/dev/null
}

rm -rf dist
mkdir dist
list_licences >"$stage/THIRD-PARTY.txt"
for target in $targets; do
	os=${target%/*} arch=${target#*/}
	name=precook-$version-$os-$arch
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.commit=$commit" -o "$stage/$name/" ./cmd/precook
	make_archive "$os" "$name"
	if [[ $os == linux ]]; then
		make_deb "$arch" "$stage/$name/precook"
	fi
done
(cd dist && sha256sum -- * >SHA256SUMS && cat SHA256SUMS)
