reproof_library(support SPEED_CRITICAL
  SOURCES cell_log.cpp deadlock.cpp descriptor.cpp environment.cpp error.cpp field_codec.cpp files.cpp
    hash.cpp janitor.cpp job_ending.cpp launch.cpp log_gist.cpp parallel.cpp plain_command.cpp process.cpp
    process_tree.cpp quoting.cpp shell_words.cpp stop_signal.cpp temp_dir.cpp text.cpp
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE OpenSSL::Crypto)

reproof_tests(support
  SOURCES tests/cell_log_test.cpp tests/files_test.cpp tests/parallel_test.cpp tests/process_test.cpp
    tests/shell_words_test.cpp tests/text_test.cpp
  LIBRARIES reproof::support)

if(REPROOF_PROGRAM)
  add_subdirectory(json)
endif()
