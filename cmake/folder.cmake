# cm_folder(FOLDER [USES folder...] [LINKS library...] [OBJECT] [WITH_SUBFOLDERS])
#
# Builds a folder into the target cm_NAME, where NAME is the last part of its path and also its namespace. It may
# include the folders that it USES and what those use; any other include fails the build. A file called main.cpp is left
# for a program.
function(cm_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OBJECT;WITH_SUBFOLDERS" "" "USES;LINKS")
  cmake_path(GET folder FILENAME name)
  set(target cm_${name})
  set(glob GLOB)
  if(arg_WITH_SUBFOLDERS)
    set(glob GLOB_RECURSE)
  endif()
  file(${glob} files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  set(sources ${files})
  list(FILTER sources EXCLUDE REGEX "/main[.]cpp$")
  if(arg_OBJECT)
    add_library(${target} OBJECT ${sources})
  else()
    add_library(${target} STATIC ${sources})
  endif()
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE ${arg_LINKS})
  cm_share_headers(${target})

  set(allowed ${folder})
  foreach(used IN LISTS arg_USES)
    cmake_path(GET used FILENAME used_name)
    target_link_libraries(${target} PUBLIC cm_${used_name})
    get_target_property(theirs cm_${used_name} CM_MAY_INCLUDE)
    list(APPEND allowed ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES CM_MAY_INCLUDE "${allowed}" UNITY_BUILD ON)

  set(script ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
  set(stamp ${PROJECT_BINARY_DIR}/generated/${name}.checked)
  add_custom_command(OUTPUT ${stamp} DEPENDS ${files} ${script} VERBATIM COMMENT "Checking the includes of ${folder}"
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" "-DALLOWED=${allowed}" -DROOT=${PROJECT_SOURCE_DIR} -DSTAMP=${stamp}
            -P ${script})
  add_custom_target(${target}_includes DEPENDS ${stamp})
  add_dependencies(${target} ${target}_includes)
endfunction()

# Every target is compiled with the same flags, so that one precompiled header serves them all.
add_library(cm_headers OBJECT ${PROJECT_BINARY_DIR}/generated/headers.cpp)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/headers.cpp CONTENT "")
target_link_libraries(cm_headers PRIVATE fmt::fmt)
target_precompile_headers(cm_headers PRIVATE
  <algorithm> <array> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string> <unordered_map>
  <unordered_set> <vector> <fmt/format.h>)

function(cm_share_headers target)
  target_link_libraries(${target} PUBLIC fmt::fmt)
  target_precompile_headers(${target} REUSE_FROM cm_headers)
endfunction()
