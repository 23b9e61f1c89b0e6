# Nothing of ONNX Runtime is needed here: index/embeddings/runtime.cpp loads it when a model first runs.
# libmd gives checksums. Its static library, where there is one, spares other commands the loading.
find_path(MD_INCLUDE_DIR sha2.h REQUIRED)
find_library(MD_LIBRARY NAMES libmd.a md REQUIRED)
target_include_directories(cm_base SYSTEM PRIVATE ${MD_INCLUDE_DIR})
target_link_libraries(cm_base PRIVATE ${MD_LIBRARY})

# In this layer only the tokenizer uses simdjson.
target_link_libraries(cm_index PRIVATE $<TARGET_LINKER_FILE:simdjson::simdjson>)
set_source_files_properties(index/embeddings/tokenizer.cpp PROPERTIES
  COMPILE_DEFINITIONS $<TARGET_PROPERTY:simdjson::simdjson,INTERFACE_COMPILE_DEFINITIONS>)
target_include_directories(cm_index SYSTEM PRIVATE $<TARGET_PROPERTY:simdjson::simdjson,INTERFACE_INCLUDE_DIRECTORIES>)
if(TARGET links_alone_base)
  target_link_libraries(links_alone_base PRIVATE ${MD_LIBRARY})
  target_link_libraries(links_alone_index PRIVATE simdjson::simdjson)
endif()

# Below -O3, GCC does not vectorise the widening of bytes to floats.
set_source_files_properties(index/embeddings/vectors.cpp PROPERTIES COMPILE_OPTIONS -O3)
