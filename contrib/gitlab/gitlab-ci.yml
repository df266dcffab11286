# Copy to .gitlab-ci.yml, and set the CI variable GRADER_GIT to the URL of grader's repository.
stages: [shard, merge]

default:
  # Has Rust, C, C++ and Python. Install other toolchains in before_script.
  image: rust:1-bookworm
  before_script:
    # Builds only when the cached binary is from another commit.
    - cargo install --locked --git "$GRADER_GIT" --root .grader grader
    - export PATH="$PWD/.grader/bin:$PATH"

shard:
  stage: shard
  parallel: 4
  script:
    - grader run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --cache-dir .grader/cache
      --exit-zero --json "shard-$CI_NODE_INDEX.json"
  cache:
    key: grader-$CI_NODE_INDEX-of-$CI_NODE_TOTAL
    paths: [.grader]
    when: always
  artifacts:
    when: always
    paths: [shard-*.json]

merge:
  stage: merge
  when: always
  script:
    - grader merge shard-*.json --junit junit.xml --html report.html
  cache:
    key: grader-merge
    paths: [.grader]
    when: always
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
