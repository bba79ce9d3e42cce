#!/bin/bash
# Makes a Wine prefix with Node, bash and git for Windows in the folder given, unless it is there already.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd) cache=$1 cc=x86_64-w64-mingw32
mkdir -p "$cache" && cd "$cache"

if [ ! -e conda.done ]; then
  rm -rf conda
  micromamba create -y -r "$cache/mamba" -p "$cache/conda" --platform win-64 -c conda-forge nodejs=20 m2-bash
  touch conda.done
fi

# Git's own source holds its Windows port. Git for Windows adds to that: fscache, core.longpaths, symlinks and launchers.
if [ ! -e git.exe ]; then
  rm -rf git && mkdir -p git/lists/partial git/src
  codename=$(. /etc/os-release && echo "$VERSION_CODENAME")
  mirror() { apt-get indextargets --format '$(REPO_URI)' "Origin: Debian" "Codename: $codename" | sed -n 1p; }
  [ -n "$(mirror)" ] || apt-get update
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(mirror) $codename main" >git/src.list
  apt=(apt-get -o "Dir::Etc::SourceList=$cache/git/src.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$cache/git/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  "${apt[@]}" update
  env -C git "${apt[@]}" source --download-only git
  tar -xf git/git_*.orig.tar.xz -C git/src --strip-components=1
  for header in NTSecAPI Psapi tlHelp32; do echo "#include <${header,,}.h>" >"git/src/$header.h"; done
  printf '%s\n' "CC=$cc-gcc" "AR=$cc-ar" "RC=$cc-windres -O coff" "CFLAGS=-O0 -w" NO_{OPENSSL,CURL,EXPAT,GETTEXT,ICONV,PERL,PYTHON,TCLTK}=1 \
    {USE_LIBPCRE,USE_GETTEXT_SCHEME,NEEDS_LIBICONV,HAVE_LIBCHARSET_H}= >git/src/config.mak
  # Precompiled headers spare most files the parsing of windows.h.
  printf 'include Makefile\n%%.h.gch: %%.h\n\t$(CC) -x c-header -o $@ $(ALL_CFLAGS) $<\n' >git/src/pch.mak
  make=(make -C git/src -j2 uname_S=MINGW uname_R=3.0 uname_M=x86_64 uname_O=Msys MSYSTEM=MINGW64 prefix=/mingw64)
  "${make[@]}" -f pch.mak cache.h.gch builtin.h.gch git-compat-util.h.gch
  "${make[@]}" git.exe
  mv git/src/git.exe . && rm -rf git
fi

C=$cache/prefix/drive_c
if [ ! -e prefix.done ]; then
  rm -rf prefix
  # Wine passes on the whole environment, so it gets a bare one, and no network.
  unshare -n env -i "PATH=$PATH" "HOME=$cache" USER=root "WINEPREFIX=$cache/prefix" WINEARCH=win64 WINEDEBUG=-all \
    WINEDLLOVERRIDES=mscoree,mshtml= sh -c 'wine wineboot -i && wine winecfg -v win10 && wineserver -w'
  # Through Z:, Handrail would find Linux's /proc.
  rm prefix/dosdevices/z:
  mkdir -p "$C"/{node,tmp} "$C"/Git/{bin,tmp,mingw64/{bin,share/git-core/templates}}
  cp conda/node.exe "$C/node"
  cp -r conda/Library/usr "$C/Git"
  cp conda/Library/usr/bin/{bash.exe,msys-2.0.dll} "$C/Git/bin"
  cp git.exe "/usr/$cc/lib/zlib1.dll" "$($cc-gcc -print-file-name=libssp-0.dll)" "$C/Git/mingw64/bin"
  touch prefix.done
fi

$cc-gcc -o "$C/windows/system32/taskkill.exe" "$here/stand-in.c"
cp "$C/windows/system32/taskkill.exe" "$C/windows/system32/WindowsPowerShell/v1.0/powershell.exe"
