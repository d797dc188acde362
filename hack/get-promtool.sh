#!/usr/bin/env bash
# Puts Debian's promtool into bin/tools/, since conda-forge's prometheus lacks it and building it
# takes minutes. It installs nothing on the system, so it needs no root and starts no service.
set -euo pipefail
tools=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/bin/tools

if ! command -v apt-get >/dev/null; then
  echo "Put promtool, which comes with Prometheus, on the PATH." >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial "$tools"
options=(-qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none)

apt-get "${options[@]}" update
# Up to Debian 12, promtool is part of the package prometheus.
apt-get "${options[@]}" download promtool 2>/dev/null || apt-get "${options[@]}" download prometheus
dpkg-deb --extract ./*.deb .
mv usr/bin/promtool "$tools"
