# Linked into users' programs and shared libraries, by their own compiler. So
# it takes none of the flags (sanitizers, LTO) that we may be built with.
set(CMAKE_C_FLAGS "")
set(CMAKE_CXX_FLAGS "")
add_library(amp-harness STATIC
  Clock.c Printf.c Report.c Sampler.c Seeds.c Stamp.c Streams.cpp Timer.c
  libc/clock.c libc/time.c libc/times.c)
add_library(amp-hook MODULE Hook.c)
foreach(Target amp-harness amp-hook)
  target_compile_definitions(${Target} PRIVATE _GNU_SOURCE)
  target_compile_options(${Target} PRIVATE -O2 -g0 -U_FORTIFY_SOURCE)
endforeach()
set_target_properties(amp-harness amp-hook PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  INTERPROCEDURAL_OPTIMIZATION OFF
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${AMP_RESOURCE_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${AMP_RESOURCE_DIR})
add_dependencies(amp-harness amp-hook)
install(TARGETS amp-harness amp-hook DESTINATION ${AMP_RESOURCE_DIR})

# A target's compiler builds these when they are needed.
file(GLOB ForTargets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  target/* boards/* Harness.h Protocol.h Seeds.c Streams.cpp)
set(Sources ${PROJECT_BINARY_DIR}/${AMP_RESOURCE_DIR}/trial-rt)
foreach(File ${ForTargets})
  configure_file(${File} ${Sources}/${File} COPYONLY)
endforeach()
install(DIRECTORY ${Sources} DESTINATION ${AMP_RESOURCE_DIR})
