#include "amp/model/Program.h"

#include <fmt/format.h>

namespace amp {

std::string_view Program::textOf(const Span &Where) const {
  return std::string_view(Files[Where.File].Text)
      .substr(Where.Begin, Where.End - Where.Begin);
}

std::string_view SourceFile::lineEnd() const {
  return LineStarts.size() > 1 && llvm::StringRef(Text)
                                      .take_front(LineStarts[1])
                                      .ends_with("\r\n")
             ? "\r\n"
             : "\n";
}

std::string_view Program::indentOf(const Span &Where) const {
  const SourceFile &File = Files[Where.File];
  return llvm::StringRef(File.Text)
      .substr(File.LineStarts[locate(Where).Line - 1])
      .take_while([](char C) { return C == ' ' || C == '\t'; });
}

bool Program::isInMacroBody(const Span &Where) const {
  const SourceFile &File = Files[Where.File];
  llvm::StringRef Text = File.Text;
  unsigned Line = locate(Where).Line - 1;
  for (; Line > 0; --Line)
    if (llvm::StringRef Before = Text.take_front(File.LineStarts[Line]);
        !Before.ends_with("\\\n") && !Before.ends_with("\\\r\n"))
      break;
  Text = Text.substr(File.LineStarts[Line]);
  Text.consume_front(ByteOrderMark);
  Text = Text.ltrim(" \t");
  return Text.consume_front("#") && Text.ltrim(" \t").starts_with("define");
}

Location Program::locate(const Span &Where) const {
  if (!Where)
    return {};
  const SourceFile &File = Files[Where.File];
  auto NextLine = llvm::upper_bound(File.LineStarts, Where.Begin);
  return {File.Name, static_cast<unsigned>(NextLine - File.LineStarts.begin()),
          Where.Begin - NextLine[-1] + 1};
}

const Spelling &Program::headOf(Id<Spelling> Spelled) const {
  while (Spellings[Spelled].Kind == SpellingKind::Declarator)
    Spelled = Spellings[Spelled].Source;
  return Spellings[Spelled];
}

std::string Program::describe(Id<Decl> Described) const {
  const Decl &D = Decls[Described];
  if (!D.Owner)
    return fmt::format("`{}`", D.Name);
  const std::string &Owner = Functions[D.Owner].Name;
  if (D.Kind == DeclKind::Result)
    return fmt::format("the result of `{}`", Owner);
  if (D.Name.empty())
    return fmt::format("a parameter of `{}`", Owner);
  return fmt::format("`{}` in `{}`", D.Name, Owner);
}

std::string lastNameOf(std::string_view Qualified) {
  return std::string(Qualified.substr(Qualified.rfind(':') + 1));
}

SourceFile makeSourceFile(std::string Name, std::string Text) {
  SourceFile New{std::move(Name), std::move(Text), {0}};
  for (uint32_t Offset = 0; Offset < New.Text.size(); ++Offset)
    if (New.Text[Offset] == '\n')
      New.LineStarts.push_back(Offset + 1);
  return New;
}

const char *keywordOf(Format Real) {
  return Real == Format::Float ? "float" : "double";
}

} // namespace amp
