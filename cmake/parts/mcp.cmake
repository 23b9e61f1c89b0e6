file(GLOB mcp_sources CONFIGURE_DEPENDS tools/mcp/*.cpp)
target_sources(cm PRIVATE ${mcp_sources})
