# A page in one file cannot import, so the modules are joined without their imports. main.js runs as soon as it is
# read, so it comes last.
set(scripts
  cell_detail.js cells_view.js checks_view.js diff.js dom.js entries.js feedback.js files_view.js filter.js long_list.js
  matrix_view.js model.js route.js run_view.js schedule.js source.js summary.js theme.js timeline.js wire.js main.js)
set(joined "${CMAKE_CURRENT_BINARY_DIR}/page.js")
add_custom_command(
  OUTPUT "${joined}"
  COMMAND sed -e "/^import /d" ${scripts} > "${joined}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS ${scripts}
  VERBATIM)

reproof_library(html
  SOURCES html_report.cpp
  PUBLIC reproof::formats
  PRIVATE OpenSSL::Crypto)
reproof_embed(html html_page page.html)
reproof_embed(html html_script "${joined}")
reproof_embed(html html_style page.css)

reproof_tests(html
  SOURCES tests/page_test.cpp
  LIBRARIES reproof::html reproof::relay_explore reproof_samples)
