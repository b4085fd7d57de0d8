#!/bin/sh
# Saves results.csv as results.dbf and results.dbt with LibreOffice. Its header
# cells are Calc's way to give each field a name, a type and a size.
# On Debian it needs libreoffice-calc and libreoffice-base-drivers.
set -eu
cd "$(dirname "$0")"
profile=$(mktemp -d)
trap 'rm -rf "$profile"' EXIT
# Read: comma, quote, UTF-8, from line 1, US English, quoted cells are text, detect dates.
# Write: character set 1 is windows-1252.
soffice "-env:UserInstallation=file://$profile" --headless \
	--infilter='CSV:44,34,76,1,,1033,true,true' --convert-to 'dbf:dBase:1' results.csv
