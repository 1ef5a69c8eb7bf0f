#include "amp/emit/Lines.h"
#include "amp/model/Program.h"

using llvm::StringRef;

namespace amp {
namespace {

bool consumeContinuation(StringRef &Rest) {
  return Rest.consume_front("\\\n") || Rest.consume_front("\\\r\n");
}

/// Up to the closing quote, or the end of the line.
void skipQuoted(StringRef &Rest, char Quote) {
  while (!Rest.empty() && Rest.front() != '\n') {
    if (consumeContinuation(Rest))
      continue;
    char Next = Rest.front();
    Rest = Rest.substr(Next == '\\' ? 2 : 1);
    if (Next == Quote)
      return;
  }
}

std::string takeLine(StringRef &Rest, std::string &Literals) {
  std::string Code;
  while (!Rest.empty() && !Rest.consume_front("\n")) {
    if (consumeContinuation(Rest))
      continue;
    bool InNumber =
        Rest.front() == '\'' && !Code.empty() && llvm::isHexDigit(Code.back());
    StringRef Before = Rest;
    if (Rest.consume_front("/*")) {
      Rest = Rest.split("*/").second;
      Code += ' ';
    } else if (Rest.consume_front("//")) {
      skipQuoted(Rest, '\n');
    } else if (Rest.consume_front("R\"")) {
      Rest = Rest.split(')' + Rest.split('(').first.str() + '"').second;
      Literals += Before.drop_back(Rest.size());
    } else {
      Code += Rest.front();
      Rest = Rest.drop_front();
      if (Code.back() == '"' || (Code.back() == '\'' && !InNumber)) {
        skipQuoted(Rest, Code.back());
        Literals += Before.drop_back(Rest.size());
      }
    }
  }
  return StringRef(Code).trim().str();
}

} // namespace

std::vector<LogicalLine> logicalLinesOf(StringRef Text) {
  std::vector<LogicalLine> Lines;
  LogicalLine Line;
  StringRef Rest = Text;
  for (Rest.consume_front(ByteOrderMark); !Rest.empty();
       Lines.push_back(Line)) {
    Line.Begin = Text.size() - Rest.size();
    Line.Literals.clear();
    Line.Code = takeLine(Rest, Line.Literals);
    Line.End = Text.size() - Rest.size();
    StringRef Code = Line.Code;
    Line.Directive =
        Code.consume_front("#") ? Code.ltrim().take_while(llvm::isAlpha) : "";
    bool Continues = Line.Directive.starts_with("el");
    if ((Continues || Line.Directive == "endif") && !Line.Branches.empty())
      Line.Branches.pop_back();
    if (Continues || Line.Directive.starts_with("if"))
      Line.Branches.push_back(Line.Begin);
    if (Line.Directive.empty())
      for (char Each : Code)
        Line.Brackets +=
            StringRef("({").contains(Each) - StringRef(")}").contains(Each);
  }
  return Lines;
}

} // namespace amp
