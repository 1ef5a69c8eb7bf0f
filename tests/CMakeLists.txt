find_package(Catch2 REQUIRED)

file(GLOB_RECURSE Sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(amp-tests ${Sources})
target_include_directories(amp-tests PRIVATE unit)
target_compile_definitions(amp-tests PRIVATE
  AMP_EXECUTABLE="$<TARGET_FILE:amp-rewrite>"
  AMP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(amp-tests PRIVATE amp-commands Catch2::Catch2WithMain)
target_precompile_headers(amp-tests PRIVATE
  unit/Catch.h <filesystem> <fmt/format.h> <llvm/Support/Error.h>)
add_dependencies(amp-tests amp-rewrite)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()

include(Catch)
catch_discover_tests(amp-tests)

add_subdirectory(differential)

# These start servers, and skip where they cannot.
foreach(Name mpi slurm)
  add_test(NAME cluster-${Name} COMMAND
    ${CMAKE_CURRENT_SOURCE_DIR}/cluster/${Name}.sh $<TARGET_FILE:amp-rewrite>)
  set_tests_properties(cluster-${Name} PROPERTIES
    LABELS cluster SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
