#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <thread>

namespace amp {

/// Says what the tool is doing. A terminal gets one line that keeps ticking
/// while the caller is busy; anything else gets a plain line for each step.
class Progress {
public:
  /// Writes to standard error.
  Progress();
  explicit Progress(int Descriptor);
  ~Progress();

  void step(std::string_view Text);

  /// Erases the line until the next step. Call it before printing anything.
  void clear();

private:
  void tick(std::stop_token Stop);
  void draw() const;

  const int Descriptor;
  const bool OnTerminal;
  const std::chrono::steady_clock::time_point Start;
  std::mutex Mutex;
  std::string Shown;
  /// Last, so that it stops before what it reads is destroyed.
  std::jthread Ticker;
};

/// The line for a terminal, at most `Columns` wide.
std::string progressLine(std::string_view Step,
                         std::chrono::milliseconds Elapsed, unsigned Columns);

} // namespace amp
