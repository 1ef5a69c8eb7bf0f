file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
add_library(amp-core STATIC ${Sources})
target_include_directories(amp-core PUBLIC ${PROJECT_SOURCE_DIR}/include
  PRIVATE ${PROJECT_SOURCE_DIR}/profiler-rt)
target_compile_definitions(amp-core PRIVATE
  AMP_RESOURCE_DIR="${AMP_RESOURCE_DIR}")
target_link_libraries(amp-core PUBLIC
  amp-llvm fmt::fmt nlohmann_json::nlohmann_json)
target_precompile_headers(amp-core PRIVATE
  <algorithm> <filesystem> <map> <set> <vector>
  <fmt/format.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
  <llvm/Support/Error.h>)
