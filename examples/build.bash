# Sourced by the launcher and the benchmarks' script, with $root set to the checkout and $module to
# a folder of examples. Builds that module unless it has been built, then sets $java, $classpath
# and $jars, the folder of that class path.
#
# Maven works on a copy of the sources, so this build and the checkout's own never see each other's
# classes. The jars are kept under a checksum of that copy and never changed, so no later build
# disturbs a command that is running.

fail() {
  echo "muster: $1" >&2
  exit "${2:-3}"
}

# The files that the module is built from, under the given paths. Maven reads every POM.
sources() {
  find "$@" -path './examples/*/src' ! -path "./examples/$module/*" -prune -o \
    \( -name target -o -name '.?*' -o -path '*/src/test' \) ! -path '*/src/main/*' ! -path ./.mvn -prune -o \
    -type f \( -name pom.xml -o -path '*/src/main/*' -o -path './.mvn/*' \) -print0
}

checksums() {
  sources "$@" | sort -z | xargs -0 cksum | cksum
}

# Every start waits for this, so it reads the checkout in two halves at once.
checksum() (
  cd "$1"
  export LC_ALL=C
  both=$(cat <(checksums ./[a-c]*) <(checksums ./[!a-c]* ./.mvn))
  echo "${both//[!0-9]/-}"
)

# Sets $sum to the checksum of what was built, which an edit made meanwhile cannot falsify.
build() {
  command -v mvn >/dev/null || fail "Maven is needed to build examples/$module; put mvn on the PATH"
  echo "muster: building, since this is the first use or the sources changed" >&2
  draft=$(mktemp -d "$builds/build.XXXXXX")
  mkdir "$draft/sources"
  (cd "$root" && sources . | tar -cf - --null -T -) | tar -xf - -C "$draft/sources"
  sum=$(checksum "$draft/sources")

  # In the background, since bash runs no trap while it waits for a foreground command.
  (cd "$draft/sources" &&
    exec mvn -q -B -Dquick -Dmaven.test.skip=true '-Plauncher,!library' \
      -pl "examples/$module" -am package) </dev/null >"$draft/log" 2>&1 9>&- &
  if ! wait $!; then
    cat "$draft/log" >&2
    fail "the build failed"
  fi
  mv "$draft/sources/examples/$module"/target/{lib/*.jar,*.jar} "$draft"
  rm -rf "$draft/sources" "$draft/log"
  chmod +rx "$draft"

  # Making the link is atomic. If another launch made it first, its jars are as good as these.
  [[ -d $builds/$sum ]] || rm -f "$builds/$sum"
  if ln -sn "${draft##*/}" "$builds/$sum" 2>/dev/null; then
    draft=
  fi
  touch -c "$builds/$sum/"
  # A running JVM has its jars open, so only one that is just starting needs their names.
  find "$builds" -mindepth 1 -maxdepth 1 -name 'build.*' -mmin +60 -exec rm -rf {} +
  find -L "$builds" -mindepth 1 -maxdepth 1 -type l -exec rm -f {} +
}

tidy() {
  local job
  for job in $(jobs -pr); do
    kill "$job" 2>/dev/null || true
  done
  wait
  [[ -z $draft ]] || rm -rf "$draft"
  draft=
}

draft=
trap tidy EXIT
trap 'fail "cancelled before the command started" 1' INT TERM HUP

builds=$root/examples/target/launcher/$module

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "cannot find $java; install JDK 17 or newer, or set JAVA_HOME"

# In the C locale, or one that is not installed, the JVM loses every non-ASCII argument and path.
case $(locale charmap 2>&1) in
  ANSI_X3.4-1968 | *ASCII | *"Cannot set"*)
    if [[ $(LC_ALL=C.UTF-8 locale charmap 2>&1) == UTF-8 ]] 2>/dev/null; then
      export LC_ALL=C.UTF-8
    fi
    ;;
esac

sum=$(checksum "$root")
if [[ ! -d $builds/$sum ]]; then
  mkdir -p "$builds" || fail "cannot build in $builds"
  # The lock only saves launches from doing the same work twice.
  exec 9>"$builds/lock"
  if command -v flock >/dev/null && ! flock -n 9; then
    echo "muster: waiting for another launch to finish building" >&2
    flock 9 &
    wait $! || true
  fi
  [[ -d $builds/$sum ]] || build
  exec 9>&-
fi
touch -c "$builds/$sum/" 2>/dev/null || true
tidy
jars=$builds/$sum
classpath="$jars/*"
