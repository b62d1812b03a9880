reproof_library(support
  SOURCES descriptor.cpp error.cpp files.cpp hash.cpp janitor.cpp launch.cpp process.cpp process_tree.cpp
          markdown.cpp temp_dir.cpp text.cpp timeline_file.cpp wire_tally.cpp
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE Boost::filesystem OpenSSL::Crypto $<TARGET_NAME_IF_EXISTS:Boost::process>)

reproof_tests(support
  SOURCES tests/files_test.cpp tests/process_test.cpp tests/text_test.cpp tests/timeline_file_test.cpp
          tests/wire_tally_test.cpp)
