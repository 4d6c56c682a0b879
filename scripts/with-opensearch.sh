#!/usr/bin/env bash
# Runs a command with OPENSEARCH_URL naming an OpenSearch server.
#
#   scripts/with-opensearch.sh COMMAND [ARG...]
#
# If OPENSEARCH_URL is set already, that server is used. Otherwise an empty one is started on
# free loopback ports, and is stopped and deleted however the command ends.
set -euo pipefail

version=3.5.0

fail() {
	echo "with-opensearch: $*" >&2
	exit 2
}

[ $# -gt 0 ] || fail "name a command to run"
[ -z "${OPENSEARCH_URL:-}" ] || exec "$@"

# OpenSearch refuses to run as root, and the user "nobody" cannot read root's home.
cache=${XDG_CACHE_HOME:-$HOME/.cache}
as_user=(env)
if [ "$(id -u)" = 0 ]; then
	cache=/var/cache
	as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi
prefix=$cache/webSearch-tests/opensearch-$version
home=$prefix/libexec/opensearch

if [ ! -e "$prefix/installed" ]; then
	command -v micromamba >/dev/null ||
		fail "micromamba is needed to install OpenSearch $version from conda-forge." \
			"Install it, or set OPENSEARCH_URL to a server of your own, such as http://127.0.0.1:9200"
	echo "Installing OpenSearch $version in $prefix (about 750 MB)" >&2
	umask 022
	rm -rf "$prefix"
	micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "opensearch=$version" >&2
	mkdir -p "$home/plugins"
	touch "$prefix/installed"
fi

work=$(mktemp -d /tmp/opensearch.XXXXXX)
server=
command=
stop() {
	[ -z "$command" ] || kill "$command" 2>/dev/null || true
	if [ -n "$server" ]; then
		kill -KILL "$server" 2>/dev/null || true # its data is about to be deleted
		wait "$server" 2>/dev/null || true
	fi
	rm -rf "$work"
}
trap stop EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

mkdir "$work/logs" "$work/tmp"
cp -R "$home/config" "$work/config"
# The stock options write their logs inside the installation.
grep -v -e 'logs/' -e HeapDump -e '^-Xm[sx]' "$home/config/jvm.options" >"$work/config/jvm.options"
[ "$(id -u)" != 0 ] || chown -R nobody "$work"

(
	cd "$work"
	export OPENSEARCH_PATH_CONF=$work/config OPENSEARCH_TMPDIR=$work/tmp TMPDIR=$work/tmp OPENSEARCH_JAVA_HOME=$prefix/lib/jvm
	export OPENSEARCH_JAVA_OPTS="-Xms512m -Xmx512m -XX:TieredStopAtLevel=1 ${OPENSEARCH_JAVA_OPTS:-}"
	exec "${as_user[@]}" "$home/bin/opensearch" \
		-Ediscovery.type=single-node -Enetwork.host=127.0.0.1 -Ehttp.port=0 -Etransport.port=0 -Enode.portsfile=true \
		-Epath.data="$work/data" -Epath.logs="$work/logs" -Ecluster.routing.allocation.disk.threshold_enabled=false \
		-Eindices.breaker.total.use_real_memory=false # it takes a small heap's garbage for a full heap
) >"$work/output" 2>&1 </dev/null &
server=$!

until grep -qs '\] started$' "$work/output" && [ -s "$work/logs/http.ports" ]; do
	if ! kill -0 "$server" 2>/dev/null || [ "$SECONDS" -gt 600 ]; then
		tail -n 40 "$work/output" >&2
		fail "OpenSearch did not start"
	fi
	sleep 0.5
done

OPENSEARCH_URL=http://$(head -n 1 "$work/logs/http.ports")
export OPENSEARCH_URL
# In the background, because a trap waits for a command in the foreground to end.
"$@" <&0 &
command=$!
status=0
wait "$command" || status=$?
command=
exit "$status"
