# CPack runs this on the staged files, to give them the names and compression that Debian's policy asks for.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
set(docs "${share}/doc/reproof")

# scripts/package gives a program that needs only glibc, and the notices of what is linked into it.
if(CPACK_REPROOF_PROGRAM)
  file(COPY_FILE "${CPACK_REPROOF_PROGRAM}" "${share}/../bin/reproof")
  file(COPY_FILE "${CPACK_REPROOF_NOTICES}" "${docs}/copyright")
else()
  file(COPY_FILE "${docs}/LICENSE" "${docs}/copyright")
endif()

set(ENV{LC_ALL} C)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${docs}/changelog" "reproof (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Version ${CPACK_PACKAGE_VERSION}. The repository's history lists the changes.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
file(CHMOD "${docs}/changelog" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)

file(GLOB manuals "${share}/man/man?/*.[1-9]")
execute_process(COMMAND gzip -9n "${docs}/changelog" ${manuals} COMMAND_ERROR_IS_FATAL ANY)
