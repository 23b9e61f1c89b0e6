// The part of ONNX Runtime's C interface that cm calls, so that building cm needs nothing of ONNX Runtime.
//
// That interface is a table of function pointers to which a release may only append, so a function's place in it never
// changes. A test compiles these places, signatures and numbers against the runtime's own header.
#pragma once

#include <cstddef>
#include <cstdint>

struct OrtAllocator;
struct OrtEnv;
struct OrtMemoryInfo;
struct OrtRunOptions;
struct OrtSession;
struct OrtSessionOptions;
struct OrtStatus;
struct OrtTensorTypeAndShapeInfo;
struct OrtValue;

namespace cm::embeddings::onnx {

inline constexpr std::uint32_t api_version = 17;  // that of release 1.17

inline constexpr int log_fatal_only = 4;
inline constexpr int all_optimisation = 99;
inline constexpr int float_type = 1;
inline constexpr int int64_type = 7;
inline constexpr int device_allocator = 0;
inline constexpr int default_memory = 0;

// What the library's one exported function, OrtGetApiBase, points to.
struct ApiBase {
  const void* (*table)(std::uint32_t version);
  const char* (*release)();
};

template <typename Signature>
struct Slot {
  size_t place;
};
// A function that returns null, or else what went wrong.
template <typename... Parameters>
using Fallible = Slot<OrtStatus*(Parameters...)>;

inline constexpr Slot<const char*(const OrtStatus*)> get_error_message{2};
inline constexpr Fallible<int, const char*, OrtEnv**> create_env{3};
inline constexpr Fallible<const OrtEnv*> disable_telemetry_events{6};
inline constexpr Fallible<const OrtEnv*, const char*, const OrtSessionOptions*, OrtSession**> create_session{7};
inline constexpr Fallible<OrtSession*, const OrtRunOptions*, const char* const*, const OrtValue* const*, size_t,
                          const char* const*, size_t, OrtValue**>
    run{9};
inline constexpr Fallible<OrtSessionOptions**> create_session_options{10};
inline constexpr Fallible<OrtSessionOptions*> disable_mem_pattern{17};
inline constexpr Fallible<OrtSessionOptions*, int> set_session_graph_optimization_level{23};
inline constexpr Fallible<const OrtSession*, size_t*> session_get_input_count{30};
inline constexpr Fallible<const OrtSession*, size_t, OrtAllocator*, char**> session_get_input_name{36};
inline constexpr Fallible<const OrtSession*, size_t, OrtAllocator*, char**> session_get_output_name{37};
inline constexpr Fallible<const OrtMemoryInfo*, void*, size_t, const std::int64_t*, size_t, int, OrtValue**>
    create_tensor_with_data_as_ort_value{49};
inline constexpr Fallible<OrtValue*, void**> get_tensor_mutable_data{51};
inline constexpr Fallible<const OrtTensorTypeAndShapeInfo*, int*> get_tensor_element_type{60};
inline constexpr Fallible<const OrtTensorTypeAndShapeInfo*, size_t*> get_dimensions_count{61};
inline constexpr Fallible<const OrtTensorTypeAndShapeInfo*, std::int64_t*, size_t> get_dimensions{62};
inline constexpr Fallible<const OrtValue*, OrtTensorTypeAndShapeInfo**> get_tensor_type_and_shape{65};
inline constexpr Fallible<int, int, OrtMemoryInfo**> create_cpu_memory_info{69};
inline constexpr Fallible<OrtAllocator*, void*> allocator_free{76};
inline constexpr Fallible<OrtAllocator**> get_allocator_with_default_options{78};
inline constexpr Slot<void(OrtStatus*)> release_status{93};
inline constexpr Slot<void(OrtSession*)> release_session{95};
inline constexpr Slot<void(OrtValue*)> release_value{96};
inline constexpr Slot<void(OrtTensorTypeAndShapeInfo*)> release_tensor_type_and_shape_info{99};
inline constexpr Slot<void(OrtSessionOptions*)> release_session_options{100};
inline constexpr Fallible<OrtSessionOptions*, const char*, const char*> add_session_config_entry{130};

}  // namespace cm::embeddings::onnx
