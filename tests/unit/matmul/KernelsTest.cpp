// Builds the programs of tests/kernels on the generated header, and runs them.
#include "amp/strategy/matmul/Kernels.h"
#include "Tool.h"
#include "amp/emit/Shipped.h"

#include <regex>

namespace amp::test {
namespace {

/// Blocks so small that small products cross all their edges, and odd tiles.
constexpr const char *TinyBlocks =
    "double:mu=6,nu=2,ku=4,latency=8,fetch=3,kc=16,nc=16,mc=24,lc=32 "
    "float:mu=4,nu=3,ku=2,latency=8,fetch=3,kc=16,nc=48,mc=24,lc=48";
constexpr const char *Strict =
    "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror";

std::string headerWith(const Identifiers &Used, const std::string &Tuning) {
  return headerText("amp_matmul.h",
                    onlyWhatIsUsed(must(matmul::kernelLibrary(Tuning)), Used));
}

std::string wholeHeader(const std::string &Set) {
  return headerText("amp_matmul.h",
                    must(matmul::kernelLibrary(Set + ' ' + TinyBlocks)));
}

std::string outputOf(const std::string &Header, const std::string &Compiler,
                     const std::string &Program,
                     const std::string &Run = "./a.out") {
  Folder Tree({{"amp_matmul.h", Header}});
  return runIn(Tree,
               fmt::format(
                   "{} {} -I. {} && {}", Compiler, Strict,
                   shellWord(AMP_SOURCE_DIR "/tests/kernels/" + Program), Run))
      .Said;
}

/// The flags of products.c.
std::string products(std::string_view Format, int How, bool IsWild = true) {
  return fmt::format(
      " -DFORMAT={} -DITEM={} -DSUM={} -DHOW={} -DWILD={:d} -Wl,--wrap=malloc",
      Format, Format == "double" ? "double" : "float",
      Format == "float" ? "float" : "double", How, IsWild);
}

constexpr int Any = 15, Unordered = 3;
constexpr const char *Passed = "0 failures\n";

} // namespace

TEST_CASE("kernels match the loops under the sanitizers") {
  std::string Compiler = GENERATE(
      "clang-19 -std=c99 -O1 -fsanitize=address" + products("double", Any),
      "gcc -O0 -fsanitize=address,undefined" + products("float", Any),
      "clang++-19 -xc++ -O0 -fsanitize=address" + products("mixed", Any));
  CHECK(outputOf(wholeHeader("avx2"), Compiler, "products.c", "./a.out 3000") ==
        Passed);
}

TEST_CASE("kernels match the loops with threads and a small stack") {
  CHECK(outputOf(wholeHeader("avx2"),
                 "gcc -std=c99 -O2 -march=native -fopenmp" +
                     products("float", Unordered),
                 "products.c",
                 "ulimit -s 64 && OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive "
                 "./a.out 3000") == Passed);
}

TEST_CASE("kernels match the loops under -ffast-math") {
  CHECK(outputOf(headerText("amp_matmul.h",
                            must(matmul::kernelLibrary(matmul::modelTuning()))),
                 "clang-19 -O2 -march=native -ffast-math "
                 "-Wno-nan-infinity-disabled" +
                     products("double", Unordered, /*IsWild=*/false),
                 "products.c", "./a.out 3000") == Passed);
}

TEST_CASE("kernels of every width run on any processor") {
  // The compiler splits the vectors once no instruction set is named.
  std::string Width = GENERATE("16", "64");
  std::string Header = wholeHeader(Width == "16" ? "sse2" : "avx512");
  for (const auto &[From, To] : std::map<std::string, std::string>{
           {R"(__builtin_cpu_supports\("\w+"\))", Width == "16" ? "0" : "1"},
           {R"(__attribute__\(\(target\(features\)\)\))", ""},
           {R"(#if defined\(__x86_64__\)(\n#define AMP_MM_HOLD))",
            "#if 0$1"}}) {
    REQUIRE(std::regex_search(Header, std::regex(From)));
    Header = std::regex_replace(Header, std::regex(From), To);
  }
  CHECK(outputOf(Header, "clang-19 -O0" + products("float", Any), "products.c",
                 "./a.out 2000") == Passed);
}

TEST_CASE("kernels compile for AVX-512") {
  std::string Compiler = GENERATE("gcc", "clang-19");
  Folder Tree(
      {{"amp_matmul.h", wholeHeader("avx512")},
       {"a.c",
        "#include \"amp_matmul.h\"\n"
        "void f(double *a, double *c) {\n"
        "  amp_matrix x = amp_doubles(a, 20, 20, 20, 1);\n"
        "  amp_matmul_double(1, x, x, 1, amp_doubles(c, 20, 20, 20, 1), 0);"
        "\n}\n"}});
  CHECK(runIn(Tree, fmt::format("{} {} -O2 -march=skylake-avx512 -c a.c && "
                                "objdump -d a.o | grep -q 'vfmadd231pd %zmm'",
                                Compiler, Strict))
            .Status == 0);
}

TEST_CASE("kernels match the loops on AArch64") {
  CHECK(outputOf(wholeHeader("neon"),
                 "aarch64-linux-gnu-gcc -O1 -static" + products("double", Any),
                 "products.c", "qemu-aarch64 a.out 1000") == Passed);
}

TEST_CASE("kernels match the loops on a core without an FPU") {
  Folder Tree({{"amp_matmul.h", wholeHeader("avx2")}});
  CHECK(contains(
      runIn(Tree,
            fmt::format(
                "XDG_CACHE_HOME=$PWD amp-rewrite cross --target "
                "rv32imac --cc {} && ./main 200",
                shellWord(fmt::format(
                    "-O2 -I. {} {} {} -o main", Strict, products("float", Any),
                    shellWord(AMP_SOURCE_DIR "/tests/kernels/products.c")))))
          .Said,
      Passed));
}

TEST_CASE("kernels tell whether matrices are apart") {
  CHECK(outputOf(wholeHeader("avx2"), "gcc -O1 -fsanitize=address,undefined",
                 "overlaps.c") == Passed);
}

TEST_CASE("kernels take the row tables of C++") {
  CHECK(outputOf(wholeHeader("avx2"), "g++ -std=c++11", "tables.cpp") ==
        "38 44 86 100, 0\n");
}

TEST_CASE("kernels that a program does not use are left out") {
  std::string Header = headerWith(
      {"amp_apart", "amp_floats", "amp_matmul_float"}, matmul::modelTuning());
  CHECK(contains(Header, "amp_matmul_float"));
  for (const char *Unused : {"_double", "_mixed", "amp_mm_sort", "amp_lower"})
    CHECK_FALSE(contains(Header, Unused));
}

} // namespace amp::test
