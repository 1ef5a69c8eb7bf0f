#include "commands/Examples.h"
#include "amp/check/Rules.h"

namespace amp {
namespace {

const std::map<std::string_view, std::string_view> Examples = {{"", R"(
  amp-rewrite init                  # writes amp-rewrite.toml for this tree
  amp-rewrite tune --build make --run './solver small.in' --tolerance 1e-5
  git apply amp-out/changes.patch   # amp-out/report.html has the evidence
  amp-rewrite check src             # no build and no run

`amp-rewrite COMMAND --help` has more. A command's options can also stand in
amp-rewrite.toml, in DIR or above it.)"},
                                                               {"tune", R"(
  # The fastest program within 1e-5, also judged on a larger input:
  amp-rewrite tune --build make --run './solver small.in' \
    --check './solver large.in' --tolerance 1e-5
  # A program that mostly reads and prints:
  amp-rewrite tune --build make --run ./solver --tolerance 1e-4 --time solve
  # More digits, at the least cost:
  amp-rewrite tune --build make --run ./stats --goal accuracy --tolerance 1e-6
  # For a core without an FPU:
  amp-rewrite tune --build make --run ./fir --tolerance 1e-4 --target cortex-m3)"},
                                                               {"profile", R"(
  amp-rewrite profile --build make --run './solver small.in'
  amp-rewrite profile --build make --run ./solver --shadow mpfr:256)"},
                                                               {"rewrite", R"(
  amp-rewrite rewrite --build make --plan amp-out/points/1.json --apply
  amp-rewrite rewrite --build make --profile amp-out/profile.json)"},
                                                               {"sweep", R"(
  amp-rewrite sweep --build make --run './solver small.in')"},
                                                               {"init", R"(
  amp-rewrite init && $EDITOR amp-rewrite.toml && amp-rewrite tune)"},
                                                               {"check", R"(
  amp-rewrite check src                       # finds compile_commands.json
  amp-rewrite check filter.c -- -Iinclude -DN=64
  amp-rewrite check -p build src --fix        # keeps every bit of the results
  amp-rewrite check src --diff --unsafe-fixes
  amp-rewrite check src --format sarif > amp.sarif

A comment NOLINT(amp-RULE) silences a line. The rules:)"}};

} // namespace

std::string examplesFor(std::string_view Command) {
  auto Known = Examples.find(Command);
  if (Known == Examples.end())
    return "";
  std::string Text = fmt::format("Examples:{}", Known->second);
  if (Command == "check")
    for (const auto &[Name, Summary, IsHint] : check::allRules())
      Text += fmt::format("\n  {:<21}{}{}", Name, Summary,
                          IsHint ? " (a hint)" : "");
  return Text;
}

} // namespace amp
