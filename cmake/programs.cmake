function(cm_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

cm_program(cm tools/cli/main.cpp)
target_link_libraries(cm PRIVATE cm_tools CLI11::CLI11)
add_custom_command(TARGET cm POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -DCM=$<TARGET_FILE:cm> -P ${PROJECT_SOURCE_DIR}/cmake/link_verbs.cmake)

# The server that `cm serve` executes.
cm_program(cm-web tools/serve/main.cpp)
target_link_libraries(cm-web PRIVATE cm_serve)

# cm-hook starts on every prompt and tool call, and loading shared libraries would take most of its time. So it is
# static where the system has the archives. The linker drops what it does not call.
cm_program(cm-hook tools/hook/main.cpp)
option(CM_STATIC_HOOK "Link cm-hook statically where the system allows it" ON)
set(hook_is_static ${CM_STATIC_HOOK})
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR fmt_VERSION VERSION_GREATER_EQUAL 11)
  set(hook_is_static OFF)
endif()
set(hook_archives "")
foreach(name sqlite3 utf8proc xxhash re2 cmark-gfm-extensions cmark-gfm yaml-cpp c)
  find_library(${name}_ARCHIVE lib${name}.a)
  if(NOT ${name}_ARCHIVE)
    set(hook_is_static OFF)
  elseif(NOT name STREQUAL "c")
    list(APPEND hook_archives ${${name}_ARCHIVE})
  endif()
endforeach()

if(hook_is_static)
  target_sources(cm-hook PRIVATE cmake/static_hook.cpp)
  target_include_directories(cm-hook PRIVATE ${PROJECT_SOURCE_DIR})
  # The files and not the targets, which would bring their shared libraries.
  foreach(name hook agents index text base)
    target_link_libraries(cm-hook PRIVATE $<TARGET_FILE:cm_${name}>)
    add_dependencies(cm-hook cm_${name})
  endforeach()
  target_link_libraries(cm-hook PRIVATE ${hook_archives} fmt::fmt-header-only Threads::Threads)
  target_link_options(cm-hook PRIVATE -static LINKER:--wrap=dlopen)
else()
  target_link_libraries(cm-hook PRIVATE cm_hook)
endif()

add_executable(gate_speed EXCLUDE_FROM_ALL bench/gate_speed.cpp)
target_link_libraries(gate_speed PRIVATE cm_gate)
add_executable(bench_extraction_features EXCLUDE_FROM_ALL bench/extraction_features.cpp)
target_link_libraries(bench_extraction_features PRIVATE cm_rules cm_review)
add_executable(bench_regions EXCLUDE_FROM_ALL bench/regions.cpp)
target_link_libraries(bench_regions PRIVATE cm_regions)
