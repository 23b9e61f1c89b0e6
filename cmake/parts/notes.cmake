# Front matter. Few commands parse YAML, so the static library, where there is one, spares the others its loading.
find_package(Iconv REQUIRED)
pkg_check_modules(yaml REQUIRED yaml-cpp)
find_library(YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp HINTS ${yaml_LIBRARY_DIRS} REQUIRED)
target_include_directories(cm_stages SYSTEM PRIVATE ${yaml_INCLUDE_DIRS})
target_link_libraries(cm_stages PRIVATE ${YAML_LIBRARY} tomlplusplus::tomlplusplus Iconv::Iconv)
if(TARGET links_alone_stages)
  target_link_libraries(links_alone_stages PRIVATE ${YAML_LIBRARY} tomlplusplus::tomlplusplus Iconv::Iconv)
endif()
