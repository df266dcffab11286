#!/bin/sh
read n; [ "$n" -ge 0 ]
