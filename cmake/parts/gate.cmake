add_executable(gate_speed EXCLUDE_FROM_ALL bench/gate_speed.cpp)
target_link_libraries(gate_speed PRIVATE cm_stages)

if(CM_BUILD_TESTS)
  cmake_language(DEFER CALL set_source_files_properties tests/stages/gate/pairs_test.cpp TARGET_DIRECTORY unit_tests
                 PROPERTIES COMPILE_DEFINITIONS CM_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
endif()
