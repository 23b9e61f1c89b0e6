find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(unit_tests support/unit_main.cpp ${unit_tests})
target_link_libraries(unit_tests PRIVATE cm_hook cm_lint cm_night GTest::gtest)
target_compile_definitions(unit_tests PRIVATE CM_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(unit_tests PRIVATE -O0) # optimising GoogleTest's macros triples the build time

# Always compiled, so that it cannot rot; only a sanitized build has libFuzzer to link it with.
add_library(fuzz_targets OBJECT fuzz/parsers.cpp)
target_link_libraries(fuzz_targets PUBLIC cm_hook cm_night cm_recall cm_regions)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_parsers)
  target_link_libraries(fuzz_parsers PRIVATE fuzz_targets)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()
