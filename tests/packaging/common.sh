# Shared by the packaging tests. ctest starts each in an empty folder with $CMAKE and $COMPILER set.
set -eux
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..

# install_and_move BUILD [OPTION]...: stages an installation under DESTDIR and moves it to ./moved.
install_and_move() {
  DESTDIR=$PWD/stage "$CMAKE" --install "$@" --prefix /opt/yinzi
  mv stage/opt/yinzi moved
  test -z "$(find stage ! -type d)"
}

# build_consumer [OPTION]...
build_consumer() {
  "$CMAKE" -S "$here/consumer" -B consumer -DCMAKE_C_COMPILER="$COMPILER" "$@"
  "$CMAKE" --build consumer
}

# needed_by FILE: the shared libraries that an ELF file names, one on each line.
needed_by() {
  readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}
