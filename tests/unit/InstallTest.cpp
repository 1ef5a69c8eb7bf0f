#include "Tool.h"

namespace amp::test {

TEST_CASE("an installation can move, and gives CMake projects a tune target") {
  Folder Tree({{"my app/CMakeLists.txt", R"cmake(
cmake_minimum_required(VERSION 3.24)
project(app C)
set(WORDS "" CACHE STRING "")
add_subdirectory(src)
find_package(amp-rewrite 0.1 REQUIRED)
amp_rewrite_add_tune(app TOLERANCE 1e-3 RUN "5 'a b'" CHECK "7 c" OPTIONS --use precision)
)cmake"},
               {"my app/src/CMakeLists.txt", R"cmake(
add_executable(app a.c)
if(NOT WORDS STREQUAL "it's;a>b")
  message(FATAL_ERROR "the cache was lost: ${WORDS}")
endif()
)cmake"},
               {"my app/src/a.c", R"(#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  printf("%s %f\n", argv[2], 1.0f / atoi(argv[1]));
  return argc != 3;
})"}});
  Path Build = Path(AMP_EXECUTABLE).parent_path().parent_path();
  REQUIRE(runIn(Tree, fmt::format(
                          "cmake --install {} --prefix first && mv first moved",
                          shellWord(Build.string())))
              .Status == 0);
  Ran Done = runIn(Tree, R"(set -e; cd 'my app'
    cmake -B build -DCMAKE_PREFIX_PATH="$PWD/../moved" -DCMAKE_BUILD_TYPE=Release \
      -DWORDS="it's;a>b"
    cmake --build build --target tune-app)");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Tree.read("my app/amp-out/report.json"), "src/app' 7 c"));
  CHECK(contains(Tree.read("my app/build/CMakeCache.txt"), "moved/lib/cmake"));
}

} // namespace amp::test
