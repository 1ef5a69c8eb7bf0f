#include "Project.h"

#include <csignal>
#include <unistd.h>

namespace amp::test {
namespace {

bool isAlive(const std::string &Process) {
  return kill(std::stoi(Process), 0) == 0;
}

} // namespace

TEST_CASE("a command has its folder, its variables and no input") {
  Folder Tree;
  Exit Ending = must(runCommand({"cat; echo $WORD >&2; pwd; exit 3",
                                 Tree.path(),
                                 {{"WORD", "a b"}},
                                 Tree.path() / "out",
                                 Tree.path() / "errors"}));
  CHECK(Ending.str() == "exited with status 3");
  CHECK(Tree.read("out") == Tree.path().string() + '\n');
  CHECK(Tree.read("errors") == "a b\n");
  CHECK(must(runCommand({"kill -SEGV $$"})).How == Exit::Signalled);
}

TEST_CASE("a command that hangs or prints without end is stopped") {
  Folder Tree;
  CHECK(must(runCommand({.Line = "sleep 100", .TimeLimit = 0.05})).How ==
        Exit::TimedOut);
  CHECK(must(runCommand({.Line = "while :; do echo again; done",
                         .Output = Tree.path() / "out",
                         .OutputLimit = 1000}))
            .How == Exit::Flooded);
}

TEST_CASE("what a command leaves running is killed, also outside its group") {
  Folder Tree;
  shell(Tree, "sleep 100 & echo $! >child;"
              "setsid sh -c 'echo $$ >daemon; exec sleep 100' &"
              "until [ -s daemon ]; do sleep 0.01; done");
  CHECK(!isAlive(Tree.read("child")));
  CHECK(!isAlive(Tree.read("daemon")));
}

// The next test starts this one as its victim.
TEST_CASE("a build that signals its tool", "[.]") {
  Folder Tree;
  Workspace Space = workspaceFor(
      Tree.path(), fmt::format("sleep 100 & echo $! >$NOTES/child; "
                               "pwd >$NOTES/root; kill -$SIGNAL {}; wait",
                               getpid()));
  must(Space.build());
  FAIL("the signal was survived");
}

TEST_CASE("a signal leaves no process and no scratch folder") {
  int Signal = GENERATE(SIGINT, SIGTERM, SIGHUP, SIGKILL);
  Folder Notes;
  Exit Ending = must(runCommand(
      {fmt::format("env --default-signal '{}' 'a build that signals its tool';"
                   "echo $? >status; root=$(cat root); root=${{root%%/tree/*}};"
                   // Only a kill leaves the tidying to be done afterwards.
                   "while [ $SIGNAL = 9 -a -e $root ]; do sleep 0.01; done;"
                   "! [ -e $root ] && ! kill -0 $(cat child)",
                   llvm::sys::fs::getMainExecutable(nullptr, nullptr)),
       Notes.path(),
       {{"NOTES", Notes.path()},
        {"TMPDIR", Notes.path()},
        {"SIGNAL", std::to_string(Signal)}},
       "/dev/null",
       "/dev/null",
       /*TimeLimit=*/60}));
  CHECK(Ending.succeeded());
  CHECK(std::stoi(Notes.read("status")) == 128 + Signal);
}

TEST_CASE("the tail of a log is short, and plain") {
  std::string Tail = tailOf(std::string(5000, 'x') + "\n\x1b[2Jlast\r\n");
  CHECK(Tail.size() < 400);
  CHECK(Tail.ends_with("[2Jlast"));
  CHECK(!contains(Tail, "\x1b"));
}

} // namespace amp::test
