# `cm install` edits Codex's config.toml.
target_link_libraries(cm_stages PRIVATE tomlplusplus::tomlplusplus)
if(TARGET links_alone_stages)
  target_link_libraries(links_alone_stages PRIVATE tomlplusplus::tomlplusplus)
endif()

# `cm gc` compresses cold turns.
target_link_libraries(cm_index PRIVATE PkgConfig::zstd)
if(TARGET links_alone_index)
  target_link_libraries(links_alone_index PRIVATE PkgConfig::zstd)
endif()
