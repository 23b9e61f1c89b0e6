// SQLite refers to dlopen for extensions, which cm never loads and a static program cannot. The linker sends it here.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the name is the linker's
extern "C" void* __wrap_dlopen(const char* /*file*/, int /*mode*/) {
  return nullptr;
}
