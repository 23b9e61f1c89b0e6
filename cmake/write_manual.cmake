# Has the binary CM write its man pages and completions into the folder TO.
file(REMOVE_RECURSE ${TO})
execute_process(COMMAND ${CM} man-pages ${TO}/man1 OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
foreach(shell bash zsh fish)
  execute_process(COMMAND ${CM} completions ${shell} OUTPUT_FILE ${TO}/${shell} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
