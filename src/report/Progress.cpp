#include "amp/report/Progress.h"
#include "amp/support/SignalBlock.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <condition_variable>
#include <sys/ioctl.h>
#include <unistd.h>

using namespace std::chrono;

namespace amp {
namespace {

constexpr milliseconds TickLength(125);
constexpr std::string_view EraseRest = "\x1b[K";

bool isTerminal(int Descriptor) {
  return isatty(Descriptor) && llvm::StringRef(getenv("TERM")) != "dumb";
}

unsigned columnsOf(int Terminal) {
  winsize Size{};
  ioctl(Terminal, TIOCGWINSZ, &Size);
  return Size.ws_col ? Size.ws_col : 80;
}

/// Unbuffered, so that a forked child inherits nothing to flush. Progress
/// that cannot be shown is no reason to stop.
void put(int Descriptor, std::string_view Text) {
  std::ignore = write(Descriptor, Text.data(), Text.size());
}

/// Whole characters only. What cannot be printed would move the cursor, and
/// becomes a space.
std::string cutToWidth(llvm::StringRef Text, int Columns) {
  std::string Result;
  while (!Text.empty()) {
    llvm::StringRef Character =
        Text.take_front(llvm::getNumBytesForUTF8(Text.front()));
    int Width = llvm::sys::unicode::columnWidthUTF8(Character);
    Text = Text.drop_front(Width < 0 ? 1 : Character.size());
    Columns -= Width < 0 ? 1 : Width;
    if (Columns < 0)
      break;
    Result += Width < 0 ? " " : Character;
  }
  return Result;
}

} // namespace

std::string progressLine(std::string_view Step, milliseconds Elapsed,
                         unsigned Columns) {
  constexpr std::string_view Spinner = "|/-\\";
  auto Seconds = duration_cast<seconds>(Elapsed).count();
  return cutToWidth(fmt::format("{} {}:{:02} {}",
                                Spinner[Elapsed / TickLength % Spinner.size()],
                                Seconds / 60, Seconds % 60, Step),
                    Columns);
}

Progress::Progress() : Progress(STDERR_FILENO) {}

Progress::Progress(int Descriptor)
    : Descriptor(Descriptor), OnTerminal(isTerminal(Descriptor)),
      Start(steady_clock::now()) {
  if (!OnTerminal)
    return;
  SignalBlock ForTheThread;
  Ticker = std::jthread([this](std::stop_token Stop) { tick(Stop); });
}

Progress::~Progress() { clear(); }

void Progress::step(std::string_view Text) {
  if (!OnTerminal)
    return put(Descriptor, fmt::format("{}\n", Text));
  std::lock_guard Lock(Mutex);
  Shown = Text;
  draw();
}

void Progress::clear() {
  std::lock_guard Lock(Mutex);
  if (!Shown.empty())
    put(Descriptor, fmt::format("\r{}", EraseRest));
  Shown.clear();
}

void Progress::tick(std::stop_token Stop) {
  std::condition_variable_any Sleep;
  std::unique_lock Lock(Mutex);
  while (!Sleep.wait_for(Lock, Stop, TickLength,
                         [&] { return Stop.stop_requested(); }))
    if (!Shown.empty())
      draw();
}

void Progress::draw() const {
  auto Elapsed = duration_cast<milliseconds>(steady_clock::now() - Start);
  // Some terminals wrap as soon as the last column is written.
  std::string Line = progressLine(Shown, Elapsed, columnsOf(Descriptor) - 1);
  put(Descriptor, fmt::format("\r{}{}", Line, EraseRest));
}

} // namespace amp
