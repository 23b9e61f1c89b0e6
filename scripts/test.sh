#!/usr/bin/env bash
# Installs what is missing, builds cm and runs every test. Arguments go to pytest.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}"
build_cm -DCM_BUILD_TESTS=ON
install_python_packages "$root"/tests/requirements*.txt

cd "$root"
"$build/tests/unit_tests" --gtest_brief=1
CM_BUILD=$build "$build/venv/bin/python" -m pytest -q -rs -n "$cores" "$@"
