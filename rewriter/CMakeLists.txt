# All that includes Clang. The rest of this folder compiles without it.
file(GLOB ClangSources CONFIGURE_DEPENDS
  parse/*.cpp extract/*.cpp instrument/*.cpp)
add_library(amp-frontend STATIC ${ClangSources})
target_include_directories(amp-frontend PUBLIC .
  PRIVATE ${PROJECT_SOURCE_DIR}/profiler-rt)
target_compile_definitions(amp-frontend PRIVATE
  AMP_CLANG_RESOURCE_DIR="${AMP_CLANG_RESOURCE_DIR}")
target_link_libraries(amp-frontend PUBLIC amp-core clang-cpp)
target_precompile_headers(amp-frontend PRIVATE
  <filesystem> <fmt/format.h> <clang/AST/RecursiveASTVisitor.h>
  <clang/Frontend/CompilerInstance.h> <clang/Frontend/FrontendAction.h>
  <clang/Lex/Preprocessor.h>)

file(GLOB CommandSources CONFIGURE_DEPENDS commands/*.cpp)
add_library(amp-commands STATIC ${CommandSources})
target_compile_definitions(amp-commands PRIVATE
  AMP_VERSION="${PROJECT_VERSION}")
target_link_libraries(amp-commands
  PUBLIC amp-frontend PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)

add_executable(amp-rewrite main.cpp)
target_link_libraries(amp-rewrite PRIVATE amp-commands)
add_dependencies(amp-rewrite amp-harness)
file(CREATE_LINK bin/amp-rewrite ${PROJECT_BINARY_DIR}/amp-rewrite SYMBOLIC)
install(TARGETS amp-rewrite DESTINATION bin)
