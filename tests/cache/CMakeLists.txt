add_test(NAME cache/command
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/command.py $<TARGET_FILE:farfell_cli>)
