#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Keep the languages that you accept.
set -euo pipefail

apt-get update
apt-get install -y build-essential default-jdk-headless python3
chmod +x /autograder/source/grader
