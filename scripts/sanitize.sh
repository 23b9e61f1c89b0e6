#!/usr/bin/env bash
# Runs the tests and the fuzzers under AddressSanitizer and UndefinedBehaviorSanitizer. Arguments go to pytest.
set -euo pipefail
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export CM_BUILD=${CM_BUILD:-$scripts/../build-sanitize}
# shellcheck source=scripts/lib/build.sh
source "$scripts/lib/build.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}" clang-19 libclang-rt-19-dev
flags="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -gline-tables-only"
build_cm -DCM_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS="$flags"
exec "$scripts/test.sh" "$@"
