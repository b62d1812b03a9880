# The program for scripts/package: the same objects, linked again so that they need only glibc.
add_executable(reproof_portable EXCLUDE_FROM_ALL $<TARGET_OBJECTS:reproof> fmt.cpp)
get_target_property(libraries reproof LINK_LIBRARIES)
target_link_libraries(reproof_portable PRIVATE ${libraries} fmt::fmt)
target_link_options(reproof_portable PRIVATE -static-libstdc++ -static-libgcc -s)
set_target_properties(reproof_portable PROPERTIES
  CXX_LINKER_LAUNCHER "${CMAKE_CURRENT_SOURCE_DIR}/link-archives" SKIP_BUILD_RPATH ON)

# A program needs the glibc that it was linked against, so scripts/setup fetches an old one. Only the linker is
# given that root, since clang would look for the C++ library in it.
set(REPROOF_OLD_GLIBC "${REPROOF_DATA_HOME}/reproof/glibc/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu/sysroot" CACHE PATH
  "A system root with glibc 2.28, for the packages")
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE own_glibc ERROR_QUIET)
string(REGEX MATCH "[0-9.]+" own_glibc "${own_glibc}")

# old_glibc.cpp makes up the difference from these versions. Later ones rename strtol and others in every archive.
if(EXISTS "${REPROOF_OLD_GLIBC}" AND own_glibc VERSION_GREATER_EQUAL 2.35 AND own_glibc VERSION_LESS 2.38)
  target_sources(reproof_portable PRIVATE old_glibc.cpp)
  target_link_options(reproof_portable PRIVATE "LINKER:--sysroot=${REPROOF_OLD_GLIBC}"
    "-B${REPROOF_OLD_GLIBC}/usr/lib64" "-L${REPROOF_OLD_GLIBC}/usr/lib64" -pthread)
  target_link_libraries(reproof_portable PRIVATE dl rt)
  set(oldest_root "${REPROOF_OLD_GLIBC}" PARENT_SCOPE)
endif()

add_custom_target(packaged)
add_dependencies(packaged reproof reproof_portable reproof_smoke)
