# shellcheck shell=bash
# Real servers on loopback, for scripts that have sourced shell.sh. Each start_* sets $upstream to HOST:PORT.

servers=()
stop_servers() {
  # PostgreSQL takes SIGTERM to mean that it should wait for its clients.
  [ ${#servers[@]} = 0 ] || kill -INT "${servers[@]}" 2>/dev/null || true
  wait
  rm -rf "${scratch:?}"
}
trap stop_servers EXIT

postgres_bin=$(find /usr/lib/postgresql -maxdepth 2 -name bin 2>/dev/null | sort -V | tail -1) || true
PATH="$PATH:$postgres_bin:${XDG_DATA_HOME:-$HOME/.local/share}/reproof/mongodb/bin"

# serve READY-TEXT COMMAND...: PORT in the command stands for a port below the range from which the kernel picks.
serve() {
  local ready=$1 port log
  shift
  for _ in 1 2 3; do
    port=$((20000 + RANDOM % 10000))
    log="$scratch/server-$port.log"
    "${@//PORT/$port}" >"$log" 2>&1 &
    servers+=($!)
    # shellcheck disable=SC2034 # The caller reads it.
    upstream=127.0.0.1:$port
    for _ in {1..2400}; do
      if grep -qs "$ready" "$log"; then return; fi
      kill -0 "${servers[-1]}" 2>/dev/null || break
      sleep 0.05
    done
    kill -0 "${servers[-1]}" 2>/dev/null || unset 'servers[-1]'
  done
  fail "$1 did not start: $(cat "$log")"
}

start_redis() {
  needs redis-server
  serve 'Ready to accept' redis-server --bind 127.0.0.1 --port PORT --save '' --dir "$scratch"
}

start_nats() {
  needs nats-server
  serve 'Server is ready' nats-server --addr 127.0.0.1 --port PORT --jetstream --store_dir "$scratch/nats"
}

start_mongodb() {
  needs mongod
  mkdir "$scratch/mongodb"
  serve 'Waiting for connections' mongod --bind_ip 127.0.0.1 --port PORT --nounixsocket --dbpath "$scratch/mongodb" \
    --wiredTigerCacheSizeGB 0.25
}

# The user `postgres` needs no password.
start_postgres() {
  local as_owner=()
  needs initdb postgres
  mkdir "$scratch/postgres"
  # It refuses to run as root.
  if [ "$(id -u)" = 0 ]; then
    chmod a+x "$scratch"
    chown nobody "$scratch/postgres"
    as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  fi
  exits 0 "${as_owner[@]}" env LC_ALL=C initdb -D "$scratch/postgres" -U postgres -A trust --no-sync
  serve 'ready to accept connections' "${as_owner[@]}" env LC_ALL=C postgres -D "$scratch/postgres" -F -h 127.0.0.1 -p PORT -k ''
}

# needs_python MODULE...: puts a python3 that has them first on PATH. Debian's packages serve only its own.
needs_python() {
  local modules="$*"
  python3 -c "import ${modules// /,}" 2>/dev/null || PATH=/usr/bin:$PATH
  python3 -c "import ${modules// /,}" 2>/dev/null || needs "python3 with $modules"
}
