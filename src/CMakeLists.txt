file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE Shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shipped/*/*)
add_custom_command(OUTPUT ShippedFiles.cpp DEPENDS ${Shipped} emit/Embed.cmake
  COMMAND ${CMAKE_COMMAND} -DRoot=${PROJECT_SOURCE_DIR}/shipped
    -P ${CMAKE_CURRENT_SOURCE_DIR}/emit/Embed.cmake)
add_library(amp-core STATIC ${Sources} ShippedFiles.cpp)
target_include_directories(amp-core PUBLIC ${PROJECT_SOURCE_DIR}/include
  PRIVATE ${PROJECT_SOURCE_DIR}/profiler-rt)
target_compile_definitions(amp-core PRIVATE
  AMP_RESOURCE_DIR="${AMP_RESOURCE_DIR}")
target_link_libraries(amp-core PUBLIC
  amp-llvm mpfr fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(amp-core PRIVATE $<LINK_ONLY:tomlplusplus::tomlplusplus>)
set_property(SOURCE support/Toml.cpp trial/Target.cpp PROPERTY COMPILE_OPTIONS
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_COMPILE_OPTIONS>)
target_precompile_headers(amp-core PRIVATE
  <algorithm> <filesystem> <map> <set> <vector>
  <fmt/format.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
  <llvm/Support/Error.h>)
