set(REPROOF_MAINTAINER "The reproof contributors <reproof@packages.invalid>" CACHE STRING
  "The Maintainer field of the Debian package")

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "${REPROOF_MAINTAINER}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "mutation testing that proves the named check goes red")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianDocs.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "reproof breaks a guard line on purpose, rebuilds, runs a suite in any language,
and proves that the named check fails. It includes a frame-counting TCP relay,
and C++ libraries for writing smoke tests against real servers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, nats-server")

# Only reading C and C++ loads libclang. The second package has the compiler's own headers, such as stddef.h.
if(REPROOF_SCAN)
  set(llvm 19)
  if(REPROOF_LIBCLANG_INCLUDE_DIR MATCHES "/llvm-([0-9]+)/")
    set(llvm ${CMAKE_MATCH_1})
  endif()
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libclang1-${llvm}, libclang-common-${llvm}-dev")
endif()

include(CPack)
