add_executable(gate_speed EXCLUDE_FROM_ALL bench/gate_speed.cpp)
target_link_libraries(gate_speed PRIVATE cm_stages)
