#!/usr/bin/env bash
# The steps of action.yml that are longer than a line.
set -euo pipefail

# Names the binary that this source builds on this runner image.
identify() {
  cd "$GITHUB_ACTION_PATH"
  local digest
  digest=$(find Cargo.toml Cargo.lock build.rs build src suites examples/course examples/suites/heaviest -type f -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
  echo "digest=${ImageOS:-linux}-${digest%% *}" >>"$GITHUB_OUTPUT"
}

# The Rust that the repository pins, and the flags that its workflow sets, are for its own code.
build() {
  local cargo=(cargo)
  cd "$GITHUB_ACTION_PATH"
  unset RUSTUP_TOOLCHAIN RUSTC RUSTFLAGS CARGO_ENCODED_RUSTFLAGS "${!CARGO_BUILD_@}"
  if command -v rustup >/dev/null; then
    cargo=(rustup run --install stable cargo)
  fi
  "${cargo[@]}" install --locked --path . --root "$RUNNER_TEMP/grader"
}

grade() {
  local options paths=() line matches
  read -r -d '' -a options <<<"$INPUT_ARGS" || true
  while IFS= read -r line; do
    if [[ -e $line ]]; then
      paths+=("$line")
    elif [[ -n $line ]]; then
      # A glob that matches nothing stays as it is, for grader to complain about.
      mapfile -t matches < <(compgen -G "$line" || printf '%s\n' "$line")
      paths+=("${matches[@]}")
    fi
  done <<<"$INPUT_PATHS"
  if [[ $INPUT_COMMAND == run ]]; then
    options+=(--cache-dir "$RUNNER_TEMP/grader/cache")
    [[ -z $INPUT_SHARD ]] || options+=("--shard=$INPUT_SHARD")
    [[ -z $INPUT_CHANGED_SINCE ]] || options+=("--changed-since=$INPUT_CHANGED_SINCE")
  fi
  echo "$RUNNER_TEMP/grader/bin" >>"$GITHUB_PATH"
  exec "$RUNNER_TEMP/grader/bin/grader" "$INPUT_COMMAND" "${options[@]}" -- "${paths[@]}"
}

case ${1-} in
  identify) identify ;;
  build) build ;;
  grade) grade ;;
  *) echo "usage: $0 identify|build|grade" >&2 && exit 2 ;;
esac
