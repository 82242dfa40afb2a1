#!/bin/bash
# Mono and the .NET SDK 8, for the Unity package's tests. With HEADWISE_REQUIRE_CSHARP set, none of them may skip.
# Debian has no .NET: unless it is there already, it comes from conda-forge, for which micromamba must be on the PATH.
if [ ! -e /usr/lib/mono/4.5/Facades/netstandard.dll ] || ! command -v readelf >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends mono-devel binutils
fi
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
if [[ $'\n'"$(dotnet --list-sdks 2>/dev/null)" != *$'\n8.'* ]]; then
    dotnet_prefix="${XDG_CACHE_HOME:-$HOME/.cache}/headwise/dotnet-8"
    [ -x "$dotnet_prefix/lib/dotnet/dotnet" ] || micromamba create -q -y -p "$dotnet_prefix" -c conda-forge dotnet-sdk=8
    export DOTNET_ROOT="$dotnet_prefix/lib/dotnet"
    export PATH="$DOTNET_ROOT:$PATH"
fi
export HEADWISE_REQUIRE_CSHARP=1
