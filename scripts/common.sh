#!/usr/bin/env bash
# What the other scripts share. Sourcing it changes to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

# Installs those of the named Debian packages that are missing. Debian starts a package's daemon,
# now and at each boot; that is undone, since the tests start their own.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "this is not Debian or Ubuntu, so make sure that you have: $*" >&2
    return
  fi
  local package missing=() as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
  for package in "${missing[@]}"; do
    [[ -e /etc/init.d/$package ]] || continue
    "${as_root[@]}" /usr/sbin/invoke-rc.d "$package" stop >&2
    "${as_root[@]}" /usr/sbin/update-rc.d "$package" disable >&2
  done
}

# Has this shell's commands use the compiler, libraries and tools that scripts/toolchain installs.
use_toolchain() {
  toolchain=$(scripts/toolchain)
  local triple
  triple=$(uname -m)-conda-linux-gnu
  export PATH=$toolchain/bin:$PATH CC=$triple-gcc CXX=$triple-g++ CMAKE_PREFIX_PATH=$toolchain \
    PKG_CONFIG_LIBDIR=$toolchain/lib/pkgconfig JAVA_HOME=$toolchain/lib/jvm
}

# Whether build/ was made with that toolchain.
has_toolchain_build() { grep -qs '^HOTGRID_TOOLCHAIN:PATH=.' build/CMakeCache.txt; }

# Whether apt is recent enough for hotgrid, and has installed the named packages or may do so.
can_use_apt() {
  local system
  # shellcheck source=/dev/null
  system=$(source /etc/os-release && echo "$ID ${VERSION_ID:-99}")
  case $system in
    debian\ 1[2-9] | debian\ 99 | ubuntu\ 2[4-9].*) ;;
    *) return 1 ;;
  esac
  ((EUID == 0)) || [[ -z $(missing_packages "$@") ]] || sudo -n true 2>/dev/null ||
    id -Gn | grep -qw 'sudo\|admin'
}
