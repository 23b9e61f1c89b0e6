# What `cmake --install` puts where, and the .deb and the tarball that `cpack` makes of the same.
include(GNUInstallDirs)

configure_file(scripts/dispatcher.sh bin/cm-dispatcher COPYONLY)

set(manual ${PROJECT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${manual}/fish DEPENDS cm cmake/write_manual.cmake VERBATIM
  COMMENT "Writing the man pages and completions"
  COMMAND ${CMAKE_COMMAND} -DCM=$<TARGET_FILE:cm> -DTO=${manual} -P ${PROJECT_SOURCE_DIR}/cmake/write_manual.cmake)
add_custom_target(cm_manual ALL DEPENDS ${manual}/fish)

get_directory_property(programs BUILDSYSTEM_TARGETS)
list(FILTER programs INCLUDE REGEX "^cm(-|$)")
install(TARGETS ${programs})
install(PROGRAMS scripts/dispatcher.sh TYPE BIN RENAME cm-dispatcher)
# The rest are the links to cm.
list(JOIN programs "|" installed)
install(DIRECTORY ${PROJECT_BINARY_DIR}/bin/ TYPE BIN
        FILES_MATCHING PATTERN cm-* PATTERN claude-memory REGEX "/(${installed}|cm-dispatcher)$" EXCLUDE)
install(DIRECTORY ${manual}/man1 TYPE MAN)
install(FILES ${manual}/bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME cm)
install(FILES ${manual}/fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d RENAME cm.fish)
install(DIRECTORY plugin DESTINATION ${CMAKE_INSTALL_DATADIR}/cm)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
# Debian's zsh looks in site-functions only under /usr/local.
install(CODE "
  set(zsh site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(zsh vendor-completions)
  endif()
  file(INSTALL \"${manual}/zsh\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DATADIR}/zsh/\${zsh}\" RENAME _cm)")

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME cm-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The cm project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "memory that coding agents can trust")
set(CPACK_PACKAGE_DESCRIPTION "Reads the transcripts of Claude Code, Codex and Gemini CLI, and keeps
the few facts worth keeping in CLAUDE.md, each with its receipt.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, libicu${icu_major}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4, ca-certificates") # loaded only to reach a model's server
set(CPACK_POST_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/mend_deb_size.cmake)

# Where a static program can be made, the tarball brings its libraries.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CM_STATIC_HOOK AND c_ARCHIVE AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_executable(launcher base/launcher/main.cpp)
  target_link_options(launcher PRIVATE -static -s)
  set(CPACK_CM_LAUNCHER ${PROJECT_BINARY_DIR}/launcher)
  set(CPACK_CM_COMPILER ${CMAKE_CXX_COMPILER})
  set(CPACK_CM_LOADED_LATER libcurl.so.4 libicuuc.so.${icu_major})
  set(CPACK_CM_DYNAMIC_PROGRAMS ${programs})
  if(hook_is_static)
    list(REMOVE_ITEM CPACK_CM_DYNAMIC_PROGRAMS cm-hook)
  endif()
  set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/bundle.cmake)
endif()
include(CPack)
