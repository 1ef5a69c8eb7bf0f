#include "amp/report/Diagnostics.h"

#include <llvm/Support/YAMLParser.h>

using llvm::StringRef;

namespace amp::check {
namespace {

constexpr std::string_view Bold = "1", Magenta = "1;35", Cyan = "1;36",
                           Green = "1;32";

/// Source text must not drive the terminal.
std::string printable(StringRef Text) {
  std::string Plain = Text.str();
  for (char &C : Plain)
    if ((C >= 0 && C < ' ' && C != '\t') || C == 0x7f)
      C = '?';
  return Plain;
}

/// White space as wide as the text.
std::string blankFor(StringRef Text) {
  std::string Blank;
  for (char C : Text)
    if ((C & 0xc0) != 0x80)
      Blank += C == '\t' ? '\t' : ' ';
  return Blank;
}

class TextPrinter {
public:
  TextPrinter(const Listing &All, TextStyle Style) : All(All), Style(Style) {}

  std::string print(const CheckedFile &File, const Diagnostic &Said) const {
    const Location &Where = Said.Where;
    std::string Text = headline(Where, paint(Magenta, "warning:"),
                                fmt::format("{} [{}]", Said.Text, Said.Rule));
    StringRef Line = lineOf(File.Source, Where.Line);
    StringRef Before = Line.take_front(Where.Column - 1);
    Before.consume_front(ByteOrderMark);
    Text += fmt::format("{:>5} | {}\n      | {}{}\n", Where.Line, shown(Line),
                        blankFor(Before), paint(Green, "^"));
    if (!Said.Mend.Parts.empty())
      Text += fmt::format("{:>5} | {}\n", Said.Mend.IsSafe ? "fix" : "fix?",
                          paint(Green, shown(lineAfterFix(File, Said))));
    for (const auto &[Place, Note] : Said.Notes)
      Text += headline(Place, paint(Cyan, "note:"), Note);
    return Text;
  }

private:
  static std::string shown(StringRef Line) {
    Line.consume_front(ByteOrderMark);
    return printable(Line);
  }

  static std::string lineAfterFix(const CheckedFile &File,
                                  const Diagnostic &Said) {
    std::string After = textAfterFixes(File, &Said);
    size_t Start =
        StringRef(After).take_front(Said.Mend.Parts[0].Begin).rfind('\n') + 1;
    return StringRef(After).substr(Start).split('\n').first.rtrim('\r').str();
  }

  std::string paint(std::string_view Code, std::string_view Text) const {
    return Style.IsColoured ? fmt::format("\x1b[{}m{}\x1b[0m", Code, Text)
                            : std::string(Text);
  }

  std::string headline(Location Where, std::string_view Level,
                       StringRef Text) const {
    if (!Style.HasAbsolutePaths)
      Where.File = All.nameOf(Where.File);
    return fmt::format("{} {} {}\n", paint(Bold, printable(Where.str()) + ':'),
                       Level, printable(Text));
  }

  const Listing &All;
  TextStyle Style;
};

} // namespace

std::string toText(const Listing &All, TextStyle Style) {
  TextPrinter Printer(All, Style);
  std::string Text;
  for (const CheckedFile &File : llvm::make_second_range(All.Files))
    for (const Diagnostic &Said : File.Found)
      Text += Printer.print(File, Said);
  return Text;
}

std::string toYaml(const Listing &All) {
  auto Quoted = [](StringRef Text) {
    return '"' + llvm::yaml::escape(Text, /*EscapePrintable=*/false) + '"';
  };
  std::string Entries;
  for (const auto &[Name, File] : All.Files) {
    auto Fixed = fixesToMake(File, All.AllowsUnsafe);
    for (const Diagnostic &Said : File.Found) {
      std::string Parts;
      if (llvm::is_contained(Fixed, &Said))
        for (const auto &[Begin, End, Text] : Said.Mend.Parts)
          Parts += fmt::format("\n        - FilePath: {}\n"
                               "          Offset: {}\n"
                               "          Length: {}\n"
                               "          ReplacementText: {}",
                               Quoted(Name), Begin, End - Begin, Quoted(Text));
      Entries += fmt::format("\n  - DiagnosticName: {}\n"
                             "    Level: Warning\n"
                             "    DiagnosticMessage:\n"
                             "      Message: {}\n"
                             "      FilePath: {}\n"
                             "      FileOffset: {}\n"
                             "      Replacements:{}",
                             Said.Rule, Quoted(Said.Text), Quoted(Name),
                             File.Source.LineStarts[Said.Where.Line - 1] +
                                 Said.Where.Column - 1,
                             Parts.empty() ? " []" : Parts);
    }
  }
  return fmt::format("---\nMainSourceFile: {}\nDiagnostics:{}\n...\n",
                     Quoted(All.Files.empty() ? "" : All.Files.begin()->first),
                     Entries.empty() ? " []" : Entries);
}

} // namespace amp::check
