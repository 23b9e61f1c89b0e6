#!/usr/bin/env bash
# Usage: prepare.sh CM FOLDER. Gets ONNX Runtime and three models into FOLDER, as a user would, for the tests that
# CM_TEST_EMBEDDINGS=FOLDER turns on. With micromamba it also gets conda-forge's build, which has the C header.
set -euo pipefail
cm=$1
folder=$(mkdir -p "$2" && cd "$2" && pwd -P)

environment=(PATH="$PATH" HOME="$folder/home" CM_HOME="$folder/cm"
  CLAUDE_CONFIG_DIR="$folder/home/.claude" CODEX_HOME="$folder/home/.codex")
for name in $(compgen -e); do
  case $name in
    HF_ENDPOINT | HF_HUB_* | PIP_* | SSL_CERT_* | *_CA_BUNDLE | *_PROXY | *_proxy) environment+=("$name=${!name}") ;;
  esac
done
pull() { env -i "${environment[@]}" "$cm" models pull "$1"; }

pull Xenova/all-MiniLM-L6-v2
for model in sentence-transformers/{paraphrase-multilingual-MiniLM-L12-v2,all-MiniLM-L6-v2}; do
  pull "$model" && continue
  # Some mirrors of the hub lack the ONNX files. An export then takes the hub's name and place.
  exported=$folder/exported
  env -i "${environment[@]}" python3 "$(dirname "$0")/export_model.py" "$model" "$exported"
  pull "$exported"
  kept=$folder/cm/models/${model//\//--}
  rm -rf "$exported" "$kept"
  mv "$folder/cm/models/${exported//\//--}" "$kept"
  manifest=$(<"$kept/manifest.json")
  printf '%s\n' "${manifest/"$exported"/$model}" >"$kept/manifest.json"
  pull "$model"
done

if command -v micromamba >/dev/null && [[ ! -e $folder/conda ]]; then
  micromamba create --yes --quiet --prefix "$folder/conda" --channel conda-forge 'onnxruntime-cpp=*=*cpu*'
fi
