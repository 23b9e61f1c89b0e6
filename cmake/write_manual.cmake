# Has the binary CM write its man pages and completions into the folder TO.
file(REMOVE_RECURSE ${TO})
execute_process(COMMAND ${CM} man-pages ${TO}/man1 OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(CREATE_LINK cm.1 ${TO}/man1/claude-memory.1 SYMBOLIC)
foreach(shell bash zsh fish)
  execute_process(COMMAND ${CM} completions ${shell} OUTPUT_FILE ${TO}/${shell} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
