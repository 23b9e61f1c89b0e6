# What the build needs, by conda-forge's names. scripts/build-with-conda.sh installs it.
channels: [conda-forge, nodefaults]
dependencies:
  - cmake
  - cxx-compiler
  - ninja
  - pkg-config
  - cli11
  - cmark-gfm
  - cpp-httplib
  - eigen
  - fmt
  - icu
  - libcurl
  - libmd
  - libsqlite
  - libutf8proc
  - nlohmann_json
  - re2
  - simdjson
  - tomlplusplus
  - xxhash
  - yaml-cpp
  - zstd
