#include "commands/CommandLine.h"
#include "commands/Examples.h"
#include "commands/OptionTable.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>

namespace amp {
namespace {

constexpr int FailureStatus = 2;

void declare(CLI::App &Parser, const OptionSpec &Spec) {
  if (Spec.Kind == OptionKind::Flag) {
    Parser.add_flag("--" + Spec.Name)->description(Spec.Help);
    return;
  }
  CLI::Option *Option =
      Parser
          .add_option((Spec.Name == "build-path" ? "-p,--" : "--") + Spec.Name)
          ->type_name(Spec.Placeholder)
          ->description(Spec.Help);
  if (Spec.Kind == OptionKind::List)
    Option->take_all()->description(Spec.Help + " (repeats)");
}

Settings settingsOf(const CLI::App &Parser) {
  Settings Result;
  for (const OptionSpec &Spec : optionTable()) {
    std::string Spelling = "--" + Spec.Name;
    const CLI::Option *Option = Parser.get_option_no_throw(Spelling);
    if (!Option || Option->empty())
      continue;
    std::vector<std::string> Values = Option->results();
    if (Spec.Kind == OptionKind::Flag)
      Values = {fmt::to_string(Option->as<bool>())};
    Result[Spec.Name] = {Values, Spelling, std::filesystem::current_path()};
  }
  return Result;
}

/// Takes the compiler's flags off the end of a `check`, as clang-tidy does.
std::optional<std::vector<std::string>>
takeFlags(std::vector<std::string> &Arguments) {
  if (Arguments.empty() || Arguments.front() != "check")
    return std::nullopt;
  auto Dashes = llvm::find(Arguments, "--");
  // clang-tidy's other spelling of `-p BUILD`.
  for (std::string &Word : llvm::make_range(Arguments.begin(), Dashes))
    if (Word.starts_with("-p="))
      Word.erase(2, 1);
  if (Dashes == Arguments.end())
    return std::nullopt;
  std::vector Flags(Dashes + 1, Arguments.end());
  Arguments.erase(Dashes, Arguments.end());
  return Flags;
}

Expected<int> parseAndRun(const std::vector<Command> &Commands,
                          std::vector<std::string> Arguments,
                          std::ostream &Out) {
  CLI::App App("Tunes the floating-point precision of C and C++ programs.",
               "amp-rewrite");
  App.set_version_flag("--version", "amp-rewrite " AMP_VERSION);
  App.require_subcommand(0, 1);
  App.footer(examplesFor(""));
  std::vector<std::string> Files;
  std::string Directory = ".";
  std::vector<CLI::App *> Parsers;
  CLI::App &Generate = *App.add_subcommand(std::string(GenerateCommand),
                                           "Prints a header of generated code")
                            ->require_subcommand(1)
                            ->footer("");
  for (const Command &Each : Commands) {
    bool Generates = isGenerator(Each.Name);
    CLI::App &Parser = *Parsers.emplace_back(
        Generates
            ? Generate.add_subcommand(
                  Each.Name.substr(GenerateCommand.size() + 1), Each.Summary)
            : App.add_subcommand(Each.Name, Each.Summary));
    Parser.footer(examplesFor(Each.Name));
    if (Each.Name == "check")
      Parser
          .add_option("FILE", Files,
                      "Files, folders, or - for standard input; compiler flags "
                      "follow --")
          ->type_name("");
    else if (!Generates)
      Parser.add_option("DIR", Directory, "The source tree (default: .)")
          ->type_name("");
    for (const OptionSpec &Spec : optionTable())
      if (Spec.appliesTo(Each.Name))
        declare(Parser, Spec);
  }

  auto Flags = takeFlags(Arguments);
  try {
    App.parse(std::vector(Arguments.rbegin(), Arguments.rend()));
  } catch (const CLI::Success &Request) {
    return App.exit(Request, Out);
  } catch (const CLI::ParseError &Failure) {
    return fail("{}; see --help", Failure.what());
  }
  for (auto [Each, Parser] : llvm::zip(Commands, Parsers))
    if (Parser->parsed()) {
      Options Given =
          AMP_TRY(resolveOptions(Each.Name, Directory, settingsOf(*Parser)));
      Given.Lint.Files = Files;
      Given.Lint.Flags = Flags;
      return Each.Run(Given);
    }
  return fail("no command given; see --help");
}

} // namespace

int dispatch(const std::vector<Command> &Commands,
             const std::vector<std::string> &Arguments, std::ostream &Out,
             std::ostream &Errors) {
  std::string Message;
  try {
    Expected<int> Status = parseAndRun(Commands, Arguments, Out);
    if (Status)
      return *Status;
    Message = llvm::toString(Status.takeError());
  } catch (const std::exception &Escaped) {
    Message = Escaped.what();
  }
  Errors << "amp-rewrite: error: " << llvm::StringRef(Message).rtrim().str()
         << '\n';
  return FailureStatus;
}

} // namespace amp
