# Add to .gitlab-ci.yml. It expects build.sh and accepted-bugs.txt, which may be empty, at the top of
# the repository. Set the CI/CD variable ADARARE_DEB_URL to where you keep the package that
# `make package` made on Debian 12.
fuzz:
  image: debian:12
  timeout: 1h
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    FUZZ_SECONDS: "600"
    GIT_DEPTH: "0"
  cache:
    key: fuzz-$CI_COMMIT_REF_SLUG
    # A merge request starts from the default branch's corpus, which is otherwise protected from it.
    fallback_keys:
      - fuzz-$CI_DEFAULT_BRANCH
    unprotect: true
    paths:
      - out/
    when: always
  before_script:
    - apt-get update
    - apt-get install -y ca-certificates curl git make
    - curl -fsSL -o /tmp/adarare.deb "$ADARARE_DEB_URL"
    - apt-get install -y /tmp/adarare.deb
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
  script:
    - adarare build -o bin --families context,asan,ubsan -- ./build.sh
    - >-
      adarare project -o out -V "$FUZZ_SECONDS"
      ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA"}
      --fail-on-new-bug --baseline accepted-bugs.txt --junit fuzz.xml bin
  after_script:
    # The fuzzers' own files need no caching.
    - rm -rf out/harnesses/*/instances
  artifacts:
    when: always
    paths:
      - out/bugs/
    reports:
      junit: fuzz.xml
