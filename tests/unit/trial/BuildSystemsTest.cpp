#include "Project.h"

namespace amp::test {
namespace {

/// Builds the tree in place first, if there is a command for that.
void checkTunes(SourceTexts More, const std::string &Setup,
                const std::string &Command, const std::string &Run) {
  INFO(Setup << " / " << Command);
  Folder Tree(valueProject(std::move(More)));
  if (!Setup.empty())
    shell(Tree, Setup);
  Workspace Space = workspaceFor(Tree.path(), Command);
  checkTunesValue(Space, Run);
}

} // namespace

TEST_CASE("a compiler is captured however the build comes by its path") {
  std::string Compiler = GENERATE(
      "$(shell command -v gcc)", "$(shell realpath $$(command -v gcc))",
      "$(realpath /usr/bin/cc)", "$(PREFIX)/bin/gcc",
      "$(shell getconf PATH | cut -d: -f1)/gcc", "sh mpicc",
      "env PATH=$(PREFIX)/bin gcc", "ccache gcc", "ccache $(PREFIX)/bin/gcc",
      "/usr/lib/ccache/gcc", "env PATH=/usr/lib/ccache:$$PATH gcc");
  checkTunes({{"Makefile", fmt::format("PREFIX = /usr\nCC = {}\na.out: main.o "
                                       "value.o\n\t$(CC) $^\n",
                                       Compiler)},
              {"mpicc", "top=/usr; exec \"$top/bin/gcc\" -DMPI \"$@\" -lm\n"}},
             "", "make", "./a.out");
}

TEST_CASE("CMake may launch its compiler through ccache") {
  checkTunes({{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n"
                                 "set(CMAKE_C_COMPILER_LAUNCHER ccache)\n"
                                 "project(v C)\n"
                                 "add_executable(v main.c value.c)\n"}},
             "cmake -B b -G Ninja", "ninja -C b", "b/v");
}

TEST_CASE("Meson builds the copy, also from a configured folder") {
  auto [Setup, Command] = GENERATE(table<std::string, std::string>(
      {{"", "meson setup b && ninja -C b"},
       {"CCACHE_DISABLE=1 meson setup b && CCACHE_DISABLE=1 ninja -C b",
        "meson compile -C b"}}));
  checkTunes({{"meson.build",
               "project('v', 'c')\nexecutable('v', 'main.c', link_with: "
               "shared_library('value', 'value.c'))\n"}},
             Setup, Command, "b/v");
}

TEST_CASE("autotools and libtool build the copy, and remake nothing") {
  Folder Tree(valueProject(
      {{"configure.ac", "AC_INIT([v], [1])\nAM_INIT_AUTOMAKE([foreign])\n"
                        "AC_CONFIG_HEADERS([config.h])\nAC_PROG_CC\nLT_INIT\n"
                        "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"},
       {"Makefile.am", "lib_LTLIBRARIES = libvalue.la\n"
                       "libvalue_la_SOURCES = value.c\nbin_PROGRAMS = v\n"
                       "v_SOURCES = main.c\nv_LDADD = libvalue.la\n"}}));
  shell(Tree, "autoreconf -i && ./configure --disable-static && make");
  Workspace Space =
      workspaceFor(Tree.path(), "make ACLOCAL=false AUTOCONF=false "
                                "AUTOMAKE=false AUTOHEADER=false");
  checkTunesValue(Space, "./v");
}

TEST_CASE("a generated header follows its sources in every build") {
  std::string Recipe =
      GENERATE("sed s/VALUE/MADE/ value.h >$@",
               "$(CC) generate.c value.c -o generate && ./generate >$@");
  checkTunes(
      {{"Makefile", "a.out: main.c made.h\n\t$(CC) main.c\n"
                    "made.h: value.h\n\t" +
                        Recipe + '\n'},
       {"generate.c", program(R"(int value(void);
                  printf("#define MADE %d\n", value());)")},
       {"main.c", "#include \"made.h\"\n" + program(R"(printf("%d", MADE);)")}},
      "make", "make", "./a.out");
}

} // namespace amp::test
