# shellcheck shell=bash
# Sourced by the other scripts.

fail() {
  echo "$*" >&2
  exit 1
}

need() {
  command -v "$1" > /dev/null || fail "$1 is not on the PATH. $2"
}

need_build_tools() {
  need cargo "Install Rust 1.88 or newer: https://rustup.rs"
  need cc "Install a C compiler, such as Debian's build-essential or Xcode's command line tools."
  need javac "Install a JDK, 11 or newer."
  need mvn "Install Maven 3.8 or newer: https://maven.apache.org"
}

# Prints the path of a Gradle: the one on the PATH, or else one that it installs under $1/.tools.
find_gradle() {
  local own="$1/.tools/gradle"
  command -v gradle && return
  if [ ! -x "$own/bin/gradle" ]; then
    command -v micromamba > /dev/null || fail "gradle is not on the PATH. Install Gradle 8.9 or newer: https://gradle.org"
    micromamba create --quiet --yes --prefix "$own" --channel conda-forge --no-deps gradle=9.3.1 >&2
  fi
  echo "$own/bin/gradle"
}
