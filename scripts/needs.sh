# Installs what the scripts need. They source this from the repository's root.

# Whether one of these programs is on PATH.
has_program() {
    local name
    for name in "$@"; do
        command -v "$name" >/dev/null && return
    done
    return 1
}

debian_install() {
    has_program apt-get || { echo "please install $*, and try again" >&2; exit 2; }
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

venv=target/venv

# Puts a Python that has these packages first on PATH. It lives in $venv.
need_python() {
    local bin=bin python=python3
    if [ "${OS:-}" = Windows_NT ]; then
        bin=Scripts python=python
    fi
    [ -x "$venv/$bin/pip" ] || "$python" -m venv "$venv" || {
        debian_install python3-venv
        "$python" -m venv "$venv"
    }
    "$venv/$bin/pip" install --quiet --disable-pip-version-check "$@"
    export PATH="$PWD/$venv/$bin:$PATH"
}
