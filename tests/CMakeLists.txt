find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(unit_tests support/unit_main.cpp ${unit_tests})
target_link_libraries(unit_tests PRIVATE cm_stages GTest::gtest)
target_compile_options(unit_tests PRIVATE -O0) # optimising GoogleTest's macros triples the build time
