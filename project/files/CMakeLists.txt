reproof_library(project_files
  SOURCES listing.cpp snapshot.cpp tree_watch.cpp
  PUBLIC reproof::git)
