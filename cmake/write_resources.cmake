# Run by resources.cmake: writes FILES into OUTPUT as string literals.
set(rows "")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${path})
  file(SIZE ${path} size)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/resources.h\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
std::span<const cm::Resource> cm::all_resources() {
  static constexpr Resource resources[] = {
${rows}  };
  return resources;
}
")
