# main.js runs as soon as it is read, so it comes last.
set(scripts
  cell_detail.js cells_view.js checks_view.js diff.js dom.js entries.js long_list.js matrix_view.js model.js
  run_view.js summary.js timeline.js main.js)
list(JOIN scripts "," script_names)
add_custom_command(
  OUTPUT assets.cpp
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=assets.cpp "-DSCRIPTS=${script_names}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS embed.cmake page.css page.html ${scripts}
  VERBATIM)

reproof_library(html
  SOURCES html_report.cpp "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp"
  PUBLIC reproof::formats
  PRIVATE OpenSSL::Crypto)

reproof_tests(html
  SOURCES tests/page_test.cpp
  LIBRARIES reproof::html reproof_samples)
