# What is installed besides the executable and its runtimes, and the .deb.
include(CMakePackageConfigHelpers)

set_property(TARGET amp-rewrite PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

write_basic_package_version_file(amp-rewrite-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/amp-rewrite-config.cmake
  ${PROJECT_BINARY_DIR}/amp-rewrite-config-version.cmake
  DESTINATION lib/cmake/amp-rewrite)
install(FILES README.md DESTINATION share/doc/amp-rewrite)
install(FILES LICENSE DESTINATION share/doc/amp-rewrite RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/amp-rewrite
  PATTERN amp-out EXCLUDE PATTERN run EXCLUDE PATTERN build EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The amp-rewrite developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "precision tuner for C and C++")
set(CPACK_PACKAGE_DESCRIPTION "Given a build command, a run command and a tolerance,
amp-rewrite returns a small patch that it has built, run, compared and timed.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang's own headers for the parse, MPFR for --shadow mpfr, git for patches.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libclang-common-19-dev, libmpfr-dev, git, gcc | c-compiler, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "qemu-system-misc, qemu-system-arm, \
gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf, gcc-arm-none-eabi, \
picolibc-arm-none-eabi")
include(CPack)
