#!/bin/sh
[ "$(cat "$2")" = "$(cat "$3")" ] || { echo "another reply" >&2; exit 1; }
