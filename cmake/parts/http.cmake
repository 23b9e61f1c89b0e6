# Only libcurl's header: base/http.cpp loads the library when it is first needed.
find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)
target_include_directories(cm_base SYSTEM PRIVATE ${CURL_INCLUDE_DIR})
