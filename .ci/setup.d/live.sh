#!/bin/bash
# The LSL tests run in a network namespace, whose loopback `ip` brings up.
command -v ip >/dev/null || { apt-get update -qq && apt-get install -y -qq iproute2; }
