# shellcheck shell=bash
# What the scripts that start real servers share. Source it from bash 4.4 or later, on Linux.
# Everything listens on free loopback ports, keeps its files in $work, and ends with the script.
# KEEP=1 keeps $work, which holds each process's output as NAME.log.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C.UTF-8 PATH=$PATH:/usr/sbin

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d "${TMPDIR:-/tmp}/seckill-loadtest.XXXXXX")
chmod 755 "$work"

# The caller's settings would point a gateway at servers that are not the script's.
unset "${!SECKILL_@}"

source "$root/loadtest/lib/processes.sh"
source "$root/loadtest/lib/servers.sh"
source "$root/loadtest/lib/gateway.sh"
source "$root/loadtest/lib/measure.sh"

trap finish EXIT
trap 'exit 130' INT TERM
