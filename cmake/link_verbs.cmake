# Puts a cm-VERB link beside the binary CM for every verb that it knows, and its second name.
execute_process(COMMAND ${CM} --verbs OUTPUT_VARIABLE verbs OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" verbs "${verbs}")
list(REMOVE_ITEM verbs hook) # a program of its own
foreach(verb IN LISTS verbs)
  file(CREATE_LINK cm ${CM}-${verb} SYMBOLIC)
endforeach()
cmake_path(REPLACE_FILENAME CM claude-memory OUTPUT_VARIABLE second_name)
file(CREATE_LINK cm ${second_name} SYMBOLIC)
