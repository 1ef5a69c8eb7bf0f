# libFuzzer targets, which tests/long/fuzz.sh builds and runs. Each compiles its
# reader and the reader's first users with sanitizers, and links the rest as is.
function(add_fuzzer Reader)
  string(TOLOWER fuzz-${Reader} Name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  set(Sanitizers -fsanitize=fuzzer,address,undefined,float-cast-overflow)
  add_library(${Name}-reader OBJECT EXCLUDE_FROM_ALL ${ARGN})
  # Lint and editors should find only the product's command for these sources.
  set_property(TARGET ${Name}-reader PROPERTY EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${Name}-reader PUBLIC ${Sanitizers}
    -fno-sanitize-recover=all -O1 -gline-tables-only)
  target_compile_definitions(${Name}-reader PUBLIC _GLIBCXX_ASSERTIONS)
  target_link_libraries(${Name}-reader
    PUBLIC amp-commands tomlplusplus::tomlplusplus)
  target_precompile_headers(${Name}-reader PRIVATE <filesystem> <fmt/format.h>
    <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>)

  add_executable(${Name} EXCLUDE_FROM_ALL ${Reader}Fuzzer.cpp Entry.cpp)
  target_compile_definitions(${Name} PRIVATE
    AMP_FUZZ=fuzz${Reader} AMP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_options(${Name} PRIVATE ${Sanitizers})
  target_link_libraries(${Name} PRIVATE ${Name}-reader)
endfunction()

add_fuzzer(Profile src/support/Json.cpp src/profile/ProfileJson.cpp
  src/profile/Profile.cpp src/analysis/Faults.cpp src/analysis/Findings.cpp
  src/check/Saved.cpp src/check/Diagnostic.cpp)
add_fuzzer(Plan src/support/Json.cpp src/strategy/Plan.cpp
  src/strategy/Lineage.cpp src/strategy/scope/Scope.cpp
  src/strategy/precision/Decisions.cpp src/strategy/fixed/Allocation.cpp
  src/strategy/matmul/kernel/Tuning.cpp src/strategy/math/Apply.cpp
  src/strategy/operators/Apply.cpp)
add_fuzzer(Config src/support/Toml.cpp src/trial/Target.cpp src/trial/Binary.cpp
  src/trial/Rules.cpp rewriter/commands/ConfigFile.cpp
  rewriter/commands/Options.cpp rewriter/commands/OptionTable.cpp)
add_fuzzer(Output src/trial/Tokens.cpp src/trial/Fields.cpp src/trial/Judge.cpp
  src/trial/Compare.cpp src/trial/Binary.cpp src/trial/Rules.cpp)
