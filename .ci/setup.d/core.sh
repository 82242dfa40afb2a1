#!/bin/bash
# The extensions need Python's headers. The C library is built with make, and checked under valgrind.
has_python() {
    python3 -c 'import ensurepip, pathlib, sysconfig; pathlib.Path(sysconfig.get_path("include"), "Python.h").stat()'
}
if ! { command -v cc && command -v make && command -v valgrind && command -v git && has_python; } &>/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq build-essential valgrind git python3-dev python3-venv
fi
