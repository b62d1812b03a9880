# shellcheck shell=bash
# For scripts that have sourced testing/shell.sh: what a user's project has once it has installed the clients.

tools="${XDG_DATA_HOME:-$HOME/.local/share}/reproof"

# link_node_modules PACKAGE...: gives the current folder these, from where scripts/setup put them.
link_node_modules() {
  local package folder
  needs node
  for package in "$@"; do
    mkdir -p "$(dirname "node_modules/$package")"
    for folder in "$tools"/{node,frameworks-js}/node_modules; do
      if [ -e "$folder/$package" ]; then ln -s "$folder/$package" "node_modules/$package" && continue 2; fi
    done
    needs "node with $package"
  done
}

# Vitest needs Node 20, which Debian 12 lacks.
use_node_for_vitest() {
  local is_new='process.exit(Number(parseInt(process.versions.node) < 20))'
  node -e "$is_new" || PATH=$tools/frameworks/bin:$PATH
  node -e "$is_new" || needs "node 20"
}

# A copy, since Vitest and Jest treat a linked package as the project's own source.
copy_node_client() {
  mkdir -p node_modules/reproof
  find "${checkout:?}/clients/node" -maxdepth 1 -type f -exec cp -t node_modules/reproof {} +
}

use_python_client() {
  export PYTHONPATH="$checkout/clients/python" PYTHONDONTWRITEBYTECODE=1 PYTEST_PLUGINS=reproof.pytest_plugin
}
