# scripts/lib/packages.sh and conda-forge.yml name the package behind each of these.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc) # text/word_breaks.cpp loads the library when it is first needed
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 3.38 REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(cmark_gfm REQUIRED IMPORTED_TARGET libcmark-gfm)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

if(NOT TARGET SQLite3::SQLite3) # its name in older versions of CMake
  add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
endif()

# RE2's pkg-config file can carry a -std= flag that would override ours.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS "")

# Makes the target cm::NAME of a library that describes itself to neither CMake nor pkg-config everywhere. With no
# file names it is headers alone.
function(cm_find_library name header)
  add_library(cm::${name} INTERFACE IMPORTED)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  target_include_directories(cm::${name} INTERFACE ${${name}_INCLUDE_DIR})
  if(ARGN)
    find_library(${name}_LIBRARY NAMES ${ARGN} REQUIRED)
    target_link_libraries(cm::${name} INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()

cm_find_library(curl curl/curl.h) # base/http.cpp loads the library when it is first needed
# Few commands use these, so the static library, where there is one, spares the others its loading.
cm_find_library(md sha2.h libmd.a md)
cm_find_library(yaml yaml-cpp/yaml.h libyaml-cpp.a yaml-cpp)

# Debian builds cpp-httplib as a library; elsewhere it is one header.
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
if(httplib_FOUND)
  add_library(cm::httplib ALIAS PkgConfig::httplib)
else()
  cm_find_library(httplib httplib.h)
endif()
