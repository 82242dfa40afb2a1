"""The classifier's options, for the commands that run it."""

import argparse
from typing import Any

from headwise.classification import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", choices=METHODS, default=METHODS[0], help="(default: %(default)s)")
    parser.add_argument("--model", metavar="FILE", help="a model from `headwise train` (default: the shipped one)")
    parser.add_argument(
        "--sensitivity",
        type=float,
        default=0.5,
        metavar="0..1",
        help="higher calls a gesture sooner, and is wrong more often (default: %(default)s)",
    )
    parser.add_argument(
        "--eye-lag", type=float, metavar="SECONDS", help="how late the eye is, up to 0.1 (default: estimated)"
    )
    parser.add_argument(
        "--head-only", action="store_true", help="find nods and shakes from the head alone where there is no usable eye"
    )


def settings(options: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("method", "model", "sensitivity", "eye_lag", "head_only")}
