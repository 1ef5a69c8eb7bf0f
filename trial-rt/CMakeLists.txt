# Linked into users' programs and shared libraries, by their own compiler. So
# it takes none of the flags (sanitizers, LTO) that we may be built with.
set(CMAKE_C_FLAGS "")
set(CMAKE_CXX_FLAGS "")
add_library(amp-harness STATIC
  Clock.c Printf.c Report.c Stamp.c Streams.cpp Timer.c
  libc/clock.c libc/time.c libc/times.c)
target_compile_definitions(amp-harness PRIVATE _GNU_SOURCE)
target_compile_options(amp-harness PRIVATE -O2 -g0 -U_FORTIFY_SOURCE)
set_target_properties(amp-harness PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  INTERPROCEDURAL_OPTIMIZATION OFF
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${AMP_RESOURCE_DIR})
install(TARGETS amp-harness DESTINATION ${AMP_RESOURCE_DIR})
