#!/usr/bin/env bash
# Usage: prepare.sh CM FOLDER. Gets ONNX Runtime and three models into FOLDER, as a user would, for the tests that
# CM_TEST_EMBEDDINGS=FOLDER turns on. With micromamba it also gets conda-forge's build, which has the C header.
set -euo pipefail
cm=$1
folder=$(mkdir -p "$2" && cd "$2" && pwd)

environment=(PATH="$PATH" HOME="$folder/home" CM_HOME="$folder/cm"
  CLAUDE_CONFIG_DIR="$folder/home/.claude" CODEX_HOME="$folder/home/.codex")
for name in $(compgen -e); do
  case $name in
    HF_ENDPOINT | HF_HUB_* | PIP_* | SSL_CERT_* | *_CA_BUNDLE | *_PROXY | *_proxy) environment+=("$name=${!name}") ;;
  esac
done
for model in Xenova/all-MiniLM-L6-v2 multilingual english; do
  env -i "${environment[@]}" "$cm" models pull "$model"
done

if command -v micromamba >/dev/null && [[ ! -e $folder/conda ]]; then
  micromamba create --yes --quiet --prefix "$folder/conda" --channel conda-forge 'onnxruntime-cpp=*=*cpu*'
fi
