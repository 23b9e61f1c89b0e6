cmake_minimum_required(VERSION 3.22)
project(cm VERSION 0.1.0 LANGUAGES CXX)

option(CM_BUILD_TESTS "Build the unit tests" OFF)
option(CM_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Records are built with designated initialisers that leave most fields at their defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # When it optimises, GCC 12 wrongly reports these inside std::string and std::optional.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
# GCC takes a file that is compiled together with others for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(CM_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

add_compile_options(-ffunction-sections -fdata-sections)
add_link_options("$<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip$<COMMA>-dead_strip_dylibs,LINKER:--gc-sections$<COMMA>--as-needed>")

set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these two, ccache passes over whatever uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang,AppleClang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

include(cmake/dependencies.cmake)
include(cmake/folder.cmake)
include(cmake/resources.cmake)

# The folders, and what each may use. docs/architecture.md says what belongs where.
cm_folder(base LINKS Threads::Threads ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
          PkgConfig::utf8proc PkgConfig::xxhash cm::curl cm::md)
cm_folder(text USES base
          LINKS PkgConfig::cmark_gfm PkgConfig::utf8proc tomlplusplus::tomlplusplus cm::yaml)
target_link_libraries(cm_text PUBLIC PkgConfig::re2)
cm_folder(index USES text LINKS SQLite3::SQLite3 Eigen3::Eigen PkgConfig::zstd)
cm_folder(index/embeddings USES index LINKS Eigen3::Eigen PkgConfig::utf8proc simdjson::simdjson)
cm_folder(agents WITH_SUBFOLDERS USES index LINKS PkgConfig::zstd simdjson::simdjson)

cm_folder(stages/model USES agents)
cm_folder(stages/gate USES agents index/embeddings)

cm_folder(stages/read USES agents)
cm_folder(stages/dream USES stages/gate)
cm_folder(stages/dream/rules USES stages/dream)
cm_folder(stages/dream/reading USES stages/dream stages/model)
cm_folder(stages/consolidate USES stages/gate)
cm_folder(stages/publish USES stages/gate)
cm_folder(stages/recall USES agents index/embeddings)
cm_folder(stages/mine USES stages/gate stages/model)
cm_folder(stages/review USES stages/consolidate stages/mine stages/publish)
cm_folder(stages/night USES stages/read stages/dream/rules stages/dream/reading stages/consolidate stages/publish)

cm_folder(tools/hook USES agents)
cm_folder(tools/mcp USES stages/night stages/recall stages/review tools/hook)
cm_folder(tools/regions USES agents)
cm_folder(tools/lint USES stages/publish tools/regions)
cm_folder(tools/serve USES stages/night stages/recall stages/review tools/lint LINKS PkgConfig::cmark_gfm cm::httplib)
cm_folder(tools/setup USES stages/publish)
cm_folder(tools/maintain USES stages/night stages/review tools/hook tools/setup)
cm_folder(tools/models USES stages/gate)
cm_folder(tools/transfer USES stages/gate)
cm_folder(tools/cli USES stages/review tools/setup)
# An object library, since each command registers itself and nothing calls it by name.
cm_folder(tools OBJECT USES tools/cli tools/lint tools/maintain tools/mcp tools/models tools/transfer)

cm_embed_resources(cm_base agents/*.js data/* prompts/* web/* index/*.sql)
set_property(SOURCE base/resources.cpp PROPERTY COMPILE_DEFINITIONS CM_VERSION="${PROJECT_VERSION}")
target_include_directories(cm_text SYSTEM PRIVATE ${ICU_INCLUDE_DIR})
string(REGEX MATCH "^[0-9]+" icu_major ${ICU_VERSION})
set_source_files_properties(text/word_breaks.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS CM_ICU_LIBRARY="$<IF:$<PLATFORM_ID:Darwin>,${ICU_UC_LIBRARY_RELEASE},libicuuc.so.${icu_major}>")
# Below -O3, GCC does not vectorise the widening of bytes to floats.
set_source_files_properties(index/embeddings/vectors.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

include(cmake/programs.cmake)
include(cmake/package.cmake)

if(CM_BUILD_TESTS)
  add_subdirectory(tests)
endif()
