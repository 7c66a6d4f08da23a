# Sourced from the project's root. Puts CMake 3.21 or later, and Make or Ninja, on the PATH.
# What is missing is unpacked into target/tools: nothing is installed, and root is not needed.
tools=$PWD/target/tools
PATH=$tools/bin:$PATH

has() { command -v "$1" >/dev/null; }

has_cmake() {
  cmake --version 2>/dev/null | grep -Eq 'version (3\.(2[1-9]|[3-9][0-9])|[4-9]\.)' &&
    { has make || has ninja; }
}

get_with_pip() {
  python3 -m pip install --quiet --upgrade --only-binary :all: --target "$tools/pip" cmake ninja &&
    ln -sf "$tools"/pip/cmake/data/bin/* "$tools/pip/bin/ninja" "$tools/bin"
}

get_with_apt() (
  apt() { apt-get -qq -o Dir::State::lists="$tools/lists" -o Dir::Cache="$tools/cache" "$@"; }
  mkdir -p "$tools/lists/partial" "$tools/cache" && cd "$tools/cache" && apt update || exit
  needed=$(apt --simulate --no-install-recommends install cmake make | awk '/^Inst/ { print $2 }')
  apt download cmake cmake-data make $needed || exit
  for package in *.deb; do dpkg -x "$package" "$tools/deb"; done
  for program in cmake ctest make; do
    printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" "$@"\n' \
      "$tools/deb/usr/lib/$(cc -print-multiarch)" "$tools/deb/usr/bin/$program" >"../bin/$program"
    chmod +x "../bin/$program"
  done
)

if ! has_cmake; then
  echo "Getting CMake into $tools" >&2
  mkdir -p "$tools/bin"
  { has python3 && get_with_pip; } || { has apt-get && get_with_apt; } || true
  hash -r
  has_cmake || { echo "Could not get CMake with pip or apt; install CMake 3.21+." >&2; exit 1; }
fi
has make || export CMAKE_GENERATOR=Ninja
