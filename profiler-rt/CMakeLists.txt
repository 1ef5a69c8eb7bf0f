# Static libraries that instrumented programs link: one for each engine.
find_library(AMP_MPFR mpfr REQUIRED)
set(Folder ${PROJECT_BINARY_DIR}/${AMP_RESOURCE_DIR})

function(add_engine Name Source)
  add_library(${Name} STATIC
    Blocks.c Facts.c Memory.c New.c Operations.c Transit.c ${Source})
  target_compile_definitions(${Name} PRIVATE _GNU_SOURCE)
  # Users' runs pay for these, so they are optimised in every build type. They
  # go to the user's linker, and error terms need each rounding to take place.
  target_compile_options(${Name} PRIVATE -O2 -fno-lto -fno-sanitize=all
    -fno-fast-math -ffp-contract=off -fno-math-errno -fno-stack-protector
    -fno-semantic-interposition -funwind-tables -U_FORTIFY_SOURCE ${ARGN})
  set_target_properties(${Name} PROPERTIES C_STANDARD 17
    POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${Folder})
  add_dependencies(amp-rewrite ${Name})
  install(TARGETS ${Name} DESTINATION ${AMP_RESOURCE_DIR})
endfunction()

add_engine(amp-fast FastEngine.c)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_engine(amp-fast-fma FastEngine.c -mfma -mprefer-vector-width=128)
endif()
foreach(Limbs 2 8 64)
  add_engine(amp-mpfr-${Limbs} MpfrEngine.c -DAMP_LIMBS=${Limbs})
endforeach()

foreach(Header Interface.h Inline.h)
  configure_file(${Header} ${Folder}/profiler/${Header} COPYONLY)
  install(FILES ${Header} DESTINATION ${AMP_RESOURCE_DIR}/profiler)
endforeach()
