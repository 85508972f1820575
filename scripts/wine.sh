# Sets up a build for Windows, and Wine to run it. Scripts source this from the repository's root.

source scripts/needs.sh
windows=x86_64-pc-windows-gnu
home=$PWD/target/windows

has_program x86_64-w64-mingw32-gcc || debian_install gcc-mingw-w64-x86-64-win32
has_program wine || debian_install wine wine64
has_program micromamba || { echo "please install micromamba, which fetches Python for Windows" >&2; exit 2; }
rustup --quiet target add $windows

# A path as programs under Wine see it.
in_wine() {
    echo "Z:${1//\//\\}"
}

export WINEPREFIX=$home/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine would offer to download the first two, add to the desktop's menus, and debug each crash.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
WINEPATH=$(in_wine "$home/python;Z:$home/python/Library/bin;Z:$home/python/Library/mingw-w64/bin")
export WINEPATH CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine

# Wine maps a program that is aligned so. It reads any other into memory, which counts as the bot's.
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-C strip=symbols -C link-arg=-Wl,--file-alignment,4096"

# That compiler for Windows is old.
export CXXFLAGS=-std=c++14

[ -e "$home/python/python.exe" ] ||
    micromamba create --quiet --yes --platform win-64 --prefix "$home/python" -c conda-forge python=3.11 m2w64-gcc

random_library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e "$random_library" ]; then
    wine winecfg -v win10
    # Every Rust program imports this library, which Wine 8 lacks.
    [ -e "$random_library" ] || x86_64-w64-mingw32-gcc -shared -o "$random_library" -x c - <<'SOURCE'
unsigned char SystemFunction036(void *bytes, unsigned long count);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
    return SystemFunction036(bytes, count);
}
SOURCE
fi
[ -e "$home/python/Lib/site-packages/pip" ] || wine python -m ensurepip | cat
