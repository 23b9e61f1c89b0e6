# cm-hook starts on every prompt and tool call, and loading shared libraries would take most of its time. So it is
# static where the system has the archives, and otherwise loads only the libraries that it uses.
add_executable(cm-hook tools/hook/main.cpp)
set_target_properties(cm-hook PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(cm-hook cm_stages)

option(CM_STATIC_HOOK "Link cm-hook statically where the system allows it" ON)
set(hook_is_static ${CM_STATIC_HOOK})
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR fmt_VERSION VERSION_GREATER_EQUAL 11)
  set(hook_is_static OFF)
endif()
set(hook_archives "")
foreach(name sqlite3 stemmer utf8proc xxhash c)
  find_library(${name}_ARCHIVE lib${name}.a)
  if(NOT ${name}_ARCHIVE)
    set(hook_is_static OFF)
  elseif(NOT name STREQUAL "c")
    list(APPEND hook_archives ${${name}_ARCHIVE})
  endif()
endforeach()

if(hook_is_static)
  target_sources(cm-hook PRIVATE tools/hook/static_fmt.cpp tools/hook/static_dlopen.cpp)
  target_include_directories(cm-hook PRIVATE ${PROJECT_SOURCE_DIR})
  # The layers' files, without the shared libraries that their targets bring.
  target_link_libraries(cm-hook PRIVATE $<TARGET_FILE:cm_stages> $<TARGET_FILE:cm_index> $<TARGET_FILE:cm_base>
                        ${hook_archives} fmt::fmt-header-only Threads::Threads)
  target_link_options(cm-hook PRIVATE -static LINKER:--wrap=dlopen)
else()
  target_link_libraries(cm-hook PRIVATE cm_stages)
  target_link_options(cm-hook PRIVATE $<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip_dylibs,LINKER:--as-needed>)
endif()
