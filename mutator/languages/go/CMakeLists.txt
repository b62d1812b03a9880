reproof_library(language_go
  SOURCES language.cpp
  PUBLIC reproof::language_outline)
reproof_embed(language_go go_packages packages.go)
reproof_embed(language_go go_outline outline.go)
reproof_embed(language_go go_exits exits.go)
reproof_embed(language_go go_bodies bodies.go)
reproof_embed(language_go go_runtime runtime.go.in)

reproof_tests(go SOURCES tests/scan_test.cpp tests/shared_build_test.cpp LIBRARIES reproof_samples)
