#!/bin/bash
# The C library is built with make, and checked under valgrind.
if ! { command -v cc && command -v make && command -v valgrind; } >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq build-essential valgrind
fi
