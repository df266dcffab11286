#!/bin/sh
read n
# The first pass asks for a second, whose points are the argument.
if [ "$n" = 1 ]; then echo 2 > "$3/nextpass.in"; else echo "$4" > "$3/score.txt"; fi
exit 42
