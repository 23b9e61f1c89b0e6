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
if(CM_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
include(cmake/resources.cmake)

cm_add_layer(base USES fmt::fmt Threads::Threads ${CMAKE_DL_LIBS}
             PRIVATE nlohmann_json::nlohmann_json PkgConfig::utf8proc PkgConfig::xxhash tomlplusplus::tomlplusplus)
cm_embed_resources(cm_base data/* prompts/* web/* index/*.sql)
target_include_directories(cm_base SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
target_compile_definitions(cm_base PRIVATE CM_VERSION="${PROJECT_VERSION}")

cm_add_layer(index USES cm_base PkgConfig::re2 PRIVATE SQLite::SQLite3 Eigen3::Eigen PkgConfig::utf8proc ${STEMMER_LIBRARY})
cm_add_layer(stages USES cm_index PRIVATE simdjson::simdjson PkgConfig::zstd PkgConfig::cmark)

file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.cpp tools/cli/*.cpp)
add_executable(cm ${tool_sources})
target_link_libraries(cm PRIVATE cm_stages CLI11::CLI11)
set_target_properties(cm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_custom_command(TARGET cm POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -DCM=$<TARGET_FILE:cm> -P ${PROJECT_SOURCE_DIR}/cmake/link_verbs.cmake)

# Each optional part or further program describes its own build.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
include(cmake/package.cmake)

if(CM_BUILD_TESTS)
  add_subdirectory(tests)
endif()
