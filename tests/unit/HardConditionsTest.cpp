// Under each of these, a command either gives the right patch, or ends with
// status 2 and the cause. The user's files survive both.
#include "Tool.h"

#include <unistd.h>

namespace amp::test {
namespace {

/// Sleeps for as long as `v` is double. In float, only `sum` misses 1e-6.
constexpr const char *Sleeper = R"(#include <locale.h>
#include <stdio.h>
#include <unistd.h>
double v[20000];
int main(void) {
  setlocale(LC_ALL, "");
  double sum = 0;
  if (sizeof v[0] == 8)
    usleep(20000);
  for (int i = 0; i < 20000; i++)
    v[i] = 0.1 + i % 3 / 7.0;
  for (int i = 0; i < 20000; i++)
    sum += v[i];
  printf("sum %.9f\n", sum);
  return 0;
}
)";

/// The project is in `p`, so that there is room for a test's own files.
struct Scene : Folder {
  Scene() : Folder({{"p/a.c", Sleeper}, {"tmp/.keep", ""}}) {}

  /// `tune` is a shell function here, with the usual options.
  Ran run(const std::string &Script, const std::string &Shell = "sh") const {
    return runIn(*this, Shell + " -c " +
                            shellWord(R"(export TMPDIR=$PWD/tmp TOP=$PWD; cd p
      tune() { amp-rewrite tune --use precision --tolerance 1e-6 \
        --build "${BUILD:-gcc -O2 a.c}" --run "${RUN:-./a.out}" "$@"; }
      )" + Script));
  }
  /// With mounts of its own.
  Ran runUnshared(const std::string &Script) const {
    return run(Script, geteuid() ? "unshare -Urm sh" : "unshare -m sh");
  }

  void checkRefused(const Ran &Done, std::string_view Cause) const {
    INFO(Done.Said);
    CHECK(Done.Status == 2);
    CHECK(contains(Done.Said, Cause));
    CHECK(read("p/a.c") == Sleeper);
    CHECK(!exists(path() / "p/amp-out/changes.patch"));
  }

  /// By the compiler alone, against the sum in exact arithmetic.
  void checkTuned(const Path &File = "p/a.c") const {
    std::string Text = read(File);
    CHECK(contains(Text, "float v[20000]"));
    Folder Apart({{"a.c", Text}});
    Ran Done = runIn(Apart, "gcc a.c && LC_ALL=C ./a.out");
    REQUIRE(Done.Status == 0);
    CHECK(std::stod(Done.Said.substr(4)) ==
          Approx(2000 + 19999 / 7.0).epsilon(1e-6));
  }
};

bool lacksMounts() {
  if (!canMount())
    WARN("this system gives no private mount namespace");
  return !canMount();
}

} // namespace

TEST_CASE("a tune that is killed leaves nothing, and the next one is right") {
  Scene Top;
  // The user's own commands send the signal, ever later, until the tune wins.
  Ran Done = Top.run(R"sh(
    trip='echo >>$TOP/calls; [ $(wc -l <$TOP/calls) != $AT ] ||
          { kill -$SIGNAL $(cat $TOP/pid); sleep 60; }'
    cp a.c ../first.c
    for stage in 1/INT 2/KILL 4/INT 5/KILL 7/KILL 9/INT 14/KILL 0/0; do
      rm -f ../calls
      AT=${stage%/*} SIGNAL=${stage#*/} env --default-signal sh -c \
        'echo $$ >../pid; exec "$@"' - amp-rewrite tune --use precision --apply \
        --tolerance 1e-6 --build "$trip; gcc -O2 a.c" --run "$trip; ./a.out"
      case $?:$stage in 0:0/0) exit ;; 130:*INT | 137:*KILL) ;; *) exit 3 ;; esac
      cmp a.c ../first.c && [ "$(ls -A | xargs)" = "a.c amp-out" ] &&
        [ ! -e amp-out/changes.patch ] || exit 4
      timeout 60 sh -c 'while [ "$(ls ../tmp)" ]; do sleep 0.01; done' || exit 5
    done)sh");
  REQUIRE(Done.Status == 0);
  Top.checkTuned();
}

TEST_CASE("a full disk is no verdict on a candidate or on its results") {
  if (lacksMounts())
    return;
  auto [Setting, Cause] = GENERATE(table<std::string, std::string>(
      {{"truncate -s 200K $(seq 200)", "KiB free; set TMPDIR"},
       {"RUN='./a.out; cat /dev/zero; true'", "run out of disk"},
       // Only for candidates, and with room again afterwards.
       {"BUILD='gcc -O2 a.c && ! { grep -q float a.c && { cat /dev/zero >f; rm "
        "f; }; }'",
        "all but full"}}));
  Scene Top;
  Top.checkRefused(
      Top.runUnshared("mount -t tmpfs -o size=32m small ../tmp || exit; " +
                      Setting + "; tune"),
      Cause);
}

TEST_CASE("a file that cannot be written in full changes no source") {
  std::string Slip = "float half(float x) { return x * 0.5; }\n";
  std::string Long = Slip + std::string(200000, '\n');
  Folder Tree({{"a.c", Slip}, {"b.c", Long}});
  Ran Done = runIn(Tree, "ulimit -f 200; "
                         "amp-rewrite check --fix --unsafe-fixes a.c b.c --");
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, "File too large"));
  CHECK(Tree.read("a.c") == Slip);
  CHECK(Tree.read("b.c") == Long);
  CHECK(runIn(Tree, "ls -A").Said == "a.c\nb.c\n");

  Done = runIn(Tree, "amp-rewrite check --fix - -- <a.c >/dev/full");
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, "standard output"));
}

TEST_CASE("a read-only tree is tuned, if the results go elsewhere") {
  if (lacksMounts())
    return;
  Scene Top;
  std::string ReadOnly = "mount --bind . . && mount -o remount,bind,ro . && "
                         "cd \"$PWD\" && ";
  Top.checkRefused(Top.runUnshared(ReadOnly + "tune"), "with --out");
  Top.checkRefused(Top.runUnshared(ReadOnly + "tune --out ../out --apply"),
                   "Read-only file system");
  REQUIRE(Top.run("git apply ../out/changes.patch").Status == 0);
  Top.checkTuned();
}

TEST_CASE("tunes of one tree run at once, into one folder or several") {
  Scene Top;
  Ran Done = Top.run("tune & a=$!; tune --out other & b=$!; "
                     "tune && wait $a && wait $b && "
                     "git apply --check other/changes.patch && "
                     "git apply amp-out/changes.patch");
  REQUIRE(Done.Status == 0);
  Top.checkTuned();
}

TEST_CASE("an edit during a tune is kept, and ends the tune") {
  Scene Top;
  // The second keeps the file's size and time, so only its text tells.
  std::string Disguise = GENERATE("true", "touch -r ../first.c a.c");
  Ran Done = Top.run(fmt::format(R"sh(cp -p a.c ../first.c; mkfifo ../begun
    {{ cat ../begun; sed -i s/0.1/0.2/ a.c; {}; touch ../edited; }} &
    RUN='[ -e $TOP/edited ] || echo >$TOP/begun
         until [ -e $TOP/edited ]; do sleep 0.01; done; ./a.out' tune --apply)sh",
                                 Disguise));
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, "a.c"));
  CHECK(contains(Done.Said, " changed "));
  CHECK(contains(Top.read("p/a.c"), "double v[20000];"));
  CHECK(contains(Top.read("p/a.c"), "0.2 + i"));
  CHECK(!exists(Top.path() / "p/amp-out/changes.patch"));
}

TEST_CASE("a source behind a link that leaves the tree is never changed") {
  Scene Top;
  Ran Done = Top.run("mv a.c ..; ln -s ../a.c .; ln -s .. up; ln -s loop loop; "
                     "ln -s /absent gone; tune --apply");
  CHECK(Done.Status != 1);
  CHECK(Top.read("a.c") == Sleeper);
  CHECK(is_symlink(Top.path() / "p/a.c"));
  CHECK(!exists(Top.path() / "p/amp-out/changes.patch"));
}

TEST_CASE("a tune takes odd names, -ffast-math and a decimal comma") {
  Scene Top;
  Path Directory = "p/Zo\xc3\xab's \"big\" $run",
       Name = "l'\xc3\xa9t\xc3\xa9 \"2\".c";
  Ran Done = Top.run(
      fmt::format("localedef -i de_DE -f ISO-8859-1 $TOP/de && export "
                  "LOCPATH=$TOP LC_ALL=de"
                  " && [ $(env printf %.1f 2) = 2,0 ] && mkdir ../{0} && mv "
                  "a.c ../{0}/{1} && "
                  "cd ../{0} && BUILD='gcc -O2 -ffast-math *.c' tune && "
                  "git apply amp-out/changes.patch",
                  shellWord(Directory.native()), shellWord(Name.native())));
  REQUIRE(Done.Status == 0);
  Top.checkTuned(Directory / Name);
}

TEST_CASE("a run that waits for input, or never stops printing, is refused") {
  Scene Top;
  Top.checkRefused(Top.run("echo 1 | RUN='read n && ./a.out' tune"),
                   "nothing on standard input");
  // Holes stand in for the gigabytes.
  Top.checkRefused(Top.run("RUN='./a.out; truncate -s 2G /dev/stdout' tune"),
                   "limit of 1 GiB");
  Top.checkRefused(Top.run("RUN='./a.out; truncate -s 5G dump' tune"),
                   "4 GiB to files");
}

TEST_CASE("a newer compiler brings its own standard and library") {
  Folder Tree(
      {{"new/gcc", "#!/bin/sh\nexec /usr/bin/gcc -std=gnu2x -U__STDC_VERSION__ "
                   "-D__STDC_VERSION__=202311L -w -Dbool=_Bool \"$@\"\n"},
       {"new/g++", "#!/bin/sh\nexec /usr/bin/g++ -U__cplusplus -w "
                   "-D__cplusplus=202400L -isystem \"${0%/*}/c++\" \"$@\"\n"},
       {"new/c++/novelty", "inline double novel() { return 2; }\n"},
       {"p/a.c", "int main() { bool b = 1; return b * 0.1 > 1; }\n"},
       {"p/b.cpp", "#include <novelty>\n"
                   "int main() { return novel() * 0.1 > 1; }\n"},
       {"p/c.c", "int main() { int f() { return 0; } return f(); }\n"}});
  auto Rewrite = [&](std::string_view Build) {
    must(writeFile(
        Tree.path() / "plan.json",
        R"({"format": "amp-plan", "version": 1, "sources": {}, "choices": []})"));
    return runIn(
        Tree, fmt::format(
                  "chmod +x new/g*; PATH=$PWD/new:$PATH amp-rewrite rewrite p "
                  "--plan plan.json --build '{}'",
                  Build));
  };
  CHECK(Rewrite("gcc a.c && g++ b.cpp").Status == 0);
  Ran Beyond = Rewrite("gcc c.c");
  CHECK(Beyond.Status == 2);
  CHECK(contains(Beyond.Said, "Clang 19 cannot parse c.c"));
}

} // namespace amp::test
