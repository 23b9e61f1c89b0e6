# cm-web is the server that `cm serve` executes.
pkg_check_modules(md4c REQUIRED IMPORTED_TARGET md4c)
file(GLOB serve_sources CONFIGURE_DEPENDS tools/serve/*.cpp)
add_executable(cm-web ${serve_sources})
target_link_libraries(cm-web PRIVATE cm_stages PkgConfig::md4c)
set_target_properties(cm-web PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Debian builds cpp-httplib as a library; elsewhere it is one header.
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
if(httplib_FOUND)
  target_link_libraries(cm-web PRIVATE PkgConfig::httplib)
else()
  find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
  target_include_directories(cm-web SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
endif()
