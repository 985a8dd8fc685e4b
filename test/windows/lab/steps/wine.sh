#!/usr/bin/env bash
# Unpacks Debian 13's Wine 10 and its glibc, and rebuilds the two parts that MSYS2 trips over.

wine=$LAB/wine
libraries=$wine/usr/lib/x86_64-linux-gnu

download() {
  local mirror key='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
  # shellcheck disable=SC2016 # $(REPO_URI) is apt's own placeholder.
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  printf '%s\n' "deb $key $mirror trixie main" "deb-src $key $mirror trixie main" >sources.list
  mkdir -p lists/partial
  touch status
  # Package lists of its own, so that the machine's apt never learns of Debian 13.
  local apt=(apt-get -o Dir::Etc::sourcelist="$PWD/sources.list" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$PWD/lists" -o Dir::State::status="$PWD/status" -o Dir::Cache="$PWD")
  "${apt[@]}" update
  "${apt[@]}" download libwine wine64 libwine-dev libc6 libz-mingw-w64
  "${apt[@]}" source wine
}

unpack() {
  local package
  rm -rf "$wine"
  for package in *.deb; do dpkg -x "$package" "$wine"; done
  # What libwine's postinst does: mark zlib1.dll as one of Wine's own.
  perl -0777 -pe 'substr($_, 64, 32) = pack "a32", "Wine builtin DLL"' \
    "$wine/usr/x86_64-w64-mingw32/lib/zlib1.dll" >"$libraries/wine/x86_64-windows/zlib1.dll"
  patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$libraries" \
    "$wine/usr/lib/wine/wine64"
}

fix_source() {
  # Report a pipe's free space. With Wine's constant 0, MSYS2 hangs on SIGCHLD.
  local size='pipe_end->connection->buffer_size'
  local free="!pipe_end->connection ? 0 : $size - min( $size, pipe_end_get_avail( pipe_end->connection ))"
  sed -i "s|WriteQuotaAvailable = 0; /\* FIXME \*/|WriteQuotaAvailable = $free;|" server/named_pipe.c
  grep -q 'WriteQuotaAvailable = !' server/named_pipe.c

  # Make a grown stack writable. Without it, exec after fork fails with "Bad address".
  sed -i 's/page - page_size, page_size, VPROT_COMMITTED | VPROT_GUARD/& | VPROT_READ | VPROT_WRITE/' \
    dlls/ntdll/unix/virtual.c
  grep -q 'VPROT_GUARD | VPROT_READ | VPROT_WRITE' dlls/ntdll/unix/virtual.c
}

configure() {
  perl tools/make_requests
  perl tools/make_specfiles
  cp /usr/share/misc/config.{sub,guess} tools
  autoreconf
  # Only config.h is wanted: configure's last step fails on files that Debian strips.
  ./configure --enable-win64 --without-{x,freetype,mingw,unwind} || test -s include/config.h
  echo '#define wine_build "wine-10.0 (lab)"' >dlls/ntdll/unix/version.h
}

compile() {
  # Wine finds its files by the relative path between these folders, so it runs from wherever it is unpacked.
  local cc=(gcc -O2 -w -fPIC -fno-strict-aliasing -fno-stack-protector -fcf-protection=none -D__WINESRC__
    -Iinclude -I"$wine/usr/include/wine/wine/windows" -DBINDIR='"/usr/lib/wine"'
    -DLIBDIR='"/usr/lib/x86_64-linux-gnu/wine"' -DSYSTEMDLLPATH='""')
  "${cc[@]}" -DDATADIR='"/usr/share"' server/*.c -o "$wine/usr/lib/wine/wineserver" &
  "${cc[@]}" -DDATADIR='"/usr/share/wine"' -Idlls/ntdll -DWINE_UNIX_LIB -D_NTSYSTEM_ -D_ACRTIMP= -DWINBASEAPI= \
    -fvisibility=hidden -shared -Wl,-Bsymbolic,-soname,ntdll.so,-z,defs \
    dlls/ntdll/unix/*.c -o "$libraries/wine/x86_64-unix/ntdll.so"
  wait $!
}

download
unpack
cd wine-10.0*/ || exit
fix_source
configure
compile
