reproof_library(check_records SPEED_CRITICAL
  SOURCES check_names.cpp infra_failure.cpp lines.cpp load_errors.cpp multi_string_finder.cpp names.cpp outline.cpp
    recorder.cpp reported.cpp result_lines.cpp transcript_builder.cpp
  PUBLIC reproof::support)
