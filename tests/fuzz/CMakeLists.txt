# libFuzzer targets, which tests/long/fuzz.sh builds and runs. Each compiles its
# reader and the reader's first users with sanitizers, and links the rest as is.
function(add_fuzzer Reader)
  string(TOLOWER fuzz-${Reader} Name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(${Name} EXCLUDE_FROM_ALL ${Reader}Fuzzer.cpp Entry.cpp ${ARGN})
  set(Sanitizers -fsanitize=fuzzer,address,undefined,float-cast-overflow)
  target_compile_options(${Name} PRIVATE ${Sanitizers}
    -fno-sanitize-recover=all -O1 -gline-tables-only)
  target_compile_definitions(${Name} PRIVATE _GLIBCXX_ASSERTIONS
    AMP_FUZZ=fuzz${Reader} AMP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_options(${Name} PRIVATE ${Sanitizers})
  target_link_libraries(${Name} PRIVATE amp-commands tomlplusplus::tomlplusplus)
  target_precompile_headers(${Name} PRIVATE <filesystem> <fmt/format.h>
    <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>)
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
