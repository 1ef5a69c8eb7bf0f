#include "amp/report/Progress.h"
#include "Fixture.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace amp::test {
namespace {

std::string readThrough(int Descriptor, std::string_view End) {
  std::string Text;
  for (char Byte; !Text.ends_with(End); Text += Byte)
    REQUIRE(read(Descriptor, &Byte, 1) == 1);
  return Text;
}

} // namespace

TEST_CASE("the progress line fits the terminal") {
  CHECK(progressLine("Building", 61s, 80) == "| 1:01 Building");
  CHECK(progressLine("Building", 125ms, 10) == "/ 0:00 Bui");
  CHECK(progressLine("a\nb\xe9.c", 0s, 80) == "| 0:00 a b .c");
  CHECK(progressLine("é計算", 0s, 11) == "| 0:00 é計");
}

TEST_CASE("progress in a log is a line for each step") {
  int Pipe[2];
  REQUIRE(pipe(Pipe) == 0);
  {
    Progress Display(Pipe[1]);
    Display.step("Building");
    Display.clear();
    Display.step("Timing");
  }
  close(Pipe[1]);
  CHECK(readThrough(Pipe[0], "Timing\n") == "Building\nTiming\n");
  close(Pipe[0]);
}

TEST_CASE("progress on a terminal ticks by itself, and is erased") {
  int Screen = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE(unlockpt(Screen) == 0);
  int Terminal = open(ptsname(Screen), O_WRONLY | O_NOCTTY);
  winsize Size{.ws_col = 13};
  REQUIRE(ioctl(Terminal, TIOCSWINSZ, &Size) == 0);
  setenv("TERM", "xterm", true);
  {
    Progress Display(Terminal);
    Display.step("Building");
    for (int Frame = 0; Frame < 2; ++Frame)
      CHECK(readThrough(Screen, "\x1b[K").ends_with(" Build\x1b[K"));
  }
  close(Terminal);
  CHECK(!contains(readThrough(Screen, "\r\x1b[K"), "\n"));
  close(Screen);
}

} // namespace amp::test
