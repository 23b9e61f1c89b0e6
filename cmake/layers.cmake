# Builds every source file under the folder `name` into the static library cm_<name>.
function(cm_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cpp)
  add_library(cm_${name} STATIC ${sources})
  target_include_directories(cm_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(cm_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})

  # A static library hides a call into a higher layer. Linking all its objects with only the layers below shows it.
  if(CM_BUILD_TESTS)
    add_executable(links_alone_${name} ${PROJECT_SOURCE_DIR}/tests/empty_main.cpp $<TARGET_OBJECTS:cm_${name}>)
    target_link_libraries(links_alone_${name} PRIVATE ${layer_USES} ${layer_PRIVATE})
  endif()
endfunction()
