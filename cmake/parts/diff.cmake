# dtl 1.20 has a member template that cannot compile. Nothing calls it, but Clang 19 and later look at it all the same.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set_source_files_properties(base/diff.cpp PROPERTIES COMPILE_OPTIONS
    "-fdelayed-template-parsing;-Wno-unknown-warning-option;-Wno-delayed-template-parsing-in-cxx20")
endif()
