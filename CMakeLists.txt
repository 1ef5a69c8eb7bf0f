cmake_minimum_required(VERSION 3.25)
project(amp-rewrite VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

include(CTest)
include(third_party/Dependencies.cmake)

# The build folder has the shape of an installation, so the executable finds
# what it links into users' programs in the same way in both.
set(AMP_RESOURCE_DIR lib/amp-rewrite)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_subdirectory(src)
add_subdirectory(trial-rt)
add_subdirectory(rewriter)
add_subdirectory(profiler-rt)
include(cmake/Packaging.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
