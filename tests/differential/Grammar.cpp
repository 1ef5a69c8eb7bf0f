#include "Grammar.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <random>

using llvm::StringRef;

namespace amp::test {
namespace {

StringRef takeWord(StringRef &Text) {
  StringRef Word =
      Text.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
  Text = Text.drop_front(Word.size());
  return Word;
}

/// The expression without what stands in brackets.
std::string outlineOf(StringRef Expression) {
  std::string Outline;
  int Depth = 0;
  for (char C : Expression) {
    Depth += StringRef("([{").contains(C) - StringRef(")]}").contains(C);
    if (Depth == 0)
      Outline += C;
  }
  return Outline;
}

class Expander {
public:
  Expander(const Grammar &Rules, unsigned Seed, const std::string &Name)
      : Rules(Rules), Name(Name), Random(Seed) {}

  std::string symbol(const std::string &Symbol);

private:
  /// The library's distributions would tie a seed's program to one library.
  size_t below(size_t Count) { return Random() % Count; }
  std::string expression();
  std::string withOwnNames(StringRef Text);
  std::string rule(StringRef Text);
  std::string hole(StringRef &Rest);
  void directive(StringRef Line);
  void closeScope();

  Grammar Rules;
  const std::string &Name;
  std::mt19937 Random;
  /// For each open scope, the symbols that got a rule in it.
  std::vector<std::vector<std::string>> Scopes{1};
  /// What `%X` stands for in the rule in hand.
  std::map<char, std::string> Bound;
  unsigned Instances = 0, Depth = 0;
};

std::string Expander::expression() {
  constexpr unsigned PercentLeaves[] = {15, 65, 90, 100};
  bool IsLeaf = below(100) < PercentLeaves[std::min(Depth, 3u)];
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  return symbol(IsLeaf ? "leaf" : "form");
}

std::string Expander::symbol(const std::string &Symbol) {
  if (Symbol == "e")
    return expression();
  if (Symbol == "m" || Symbol == "u") {
    std::string Text = expression(), Outline = outlineOf(Text);
    bool Binds = Outline.find_first_of(Symbol == "m" ? "+-?" : " -") ==
                 std::string::npos;
    return Binds ? Text : '(' + Text + ')';
  }
  const std::vector<std::string> &Texts = Rules[Symbol];
  if (Texts.empty())
    return "no_rule_for_" + Symbol;
  size_t Taken = below(Texts.size());
  // Half of all operands are among the latest, as parameters and elements are.
  if ((Symbol == "leaf" || Symbol == "place") && below(2))
    Taken = Texts.size() - 1 - below(std::min<size_t>(Texts.size(), 3));
  return rule(withOwnNames(Texts[Taken]));
}

std::string Expander::withOwnNames(StringRef Text) {
  std::string Named;
  ++Instances;
  for (size_t At; (At = Text.find('@')) != StringRef::npos;) {
    Named += Text.take_front(At).str() + Name;
    Text = Text.drop_front(At + 1);
    if (StringRef Word = takeWord(Text); !Word.empty())
      Named += fmt::format("_{}{}", Word.str(), Instances);
  }
  return Named + Text.str();
}

void Expander::closeScope() {
  for (const std::string &Symbol : Scopes.back())
    Rules[Symbol].pop_back();
  Scopes.pop_back();
}

void Expander::directive(StringRef Line) {
  if (Line == "[") {
    Scopes.emplace_back();
  } else if (Line == "]") {
    closeScope();
  } else {
    auto [Symbols, Text] = Line.split(": ");
    for (StringRef Symbol : llvm::split(Symbols, ' ')) {
      Rules[Symbol.str()].push_back(Text.str());
      Scopes.back().push_back(Symbol.str());
    }
  }
}

/// Reads what follows a `$`.
std::string Expander::hole(StringRef &Rest) {
  if (Rest.consume_front("*")) {
    std::string All;
    for (const std::string &Text : std::vector(Rules[takeWord(Rest).str()]))
      All += rule(withOwnNames(Text)) + '\n';
    return All;
  }
  if (Rest.consume_front("?")) {
    std::string Symbol = takeWord(Rest).str();
    return below(2) ? symbol(Symbol) : "";
  }
  bool IsBraced = Rest.consume_front("{");
  std::string Text = symbol(takeWord(Rest).str());
  Rest = Rest.drop_front(IsBraced);
  return Text;
}

std::string Expander::rule(StringRef Text) {
  llvm::SaveAndRestore Own(Bound, {});
  std::vector<std::string> Lines;
  for (StringRef Written : llvm::split(Text, '\n')) {
    std::string Line;
    for (; !Written.empty(); Written = Written.drop_front())
      if (Written.size() > 1 && Written[0] == '%' && Bound.contains(Written[1]))
        Line += Bound[(Written = Written.drop_front())[0]];
      else
        Line += Written[0];

    StringRef Rest = StringRef(Line).ltrim();
    if (Rest.size() > 1 && Rest[0] == '+') {
      directive(Rest.drop_front());
    } else if (Rest.consume_front("let ")) {
      std::string Value = rule(Rest.split(" = ").second);
      Bound[Rest[0]] = Value;
    } else {
      std::string &Out = Lines.emplace_back();
      while (!Rest.empty()) {
        char Next = Rest[0];
        Rest = Rest.drop_front();
        Out += Next == '$' ? hole(Rest) : std::string(1, Next);
        if (Next == '{')
          Scopes.emplace_back();
        else if (Next == '}')
          closeScope();
      }
    }
  }
  return llvm::join(Lines, "\n");
}

std::string indented(StringRef Code) {
  std::string Text;
  size_t Depth = 0;
  for (StringRef Line : llvm::split(Code, '\n')) {
    if (!Line.empty())
      Text += std::string(2 * (Depth - Line.starts_with("}")), ' ') +
              Line.str() + '\n';
    Depth += Line.count('{') - Line.count('}');
  }
  return Text;
}

/// Without the spaces that it can do without, so that edits touch other tokens.
std::string tightened(StringRef Code) {
  auto IsWord = [](char C) { return llvm::isAlnum(C) || C == '_' || C == '.'; };
  auto IsOperator = [](char C) { return StringRef("+-*/<>=&|!:").contains(C); };
  std::string Text;
  for (StringRef Line : llvm::split(Code, '\n')) {
    bool IsKept = Line.contains('"') || Line.contains('#');
    for (size_t At = 0; At < Line.size(); ++At)
      if (IsKept || Line[At] != ' ' || At == 0 || At + 1 == Line.size() ||
          (IsWord(Line[At - 1]) && IsWord(Line[At + 1])) ||
          (IsOperator(Line[At - 1]) && IsOperator(Line[At + 1])))
        Text += Line[At];
    Text += '\n';
  }
  return Text;
}

} // namespace

Expected<Grammar> readGrammar(const Path &Folder,
                              const std::set<std::string> &Tags) {
  Grammar Rules;
  for (const Path &File :
       std::set<Path>(std::filesystem::directory_iterator(Folder), {})) {
    if (File.extension() != ".txt")
      continue;
    std::string Text = AMP_TRY(readFile(File));
    std::vector<std::string> Written;
    for (StringRef Line : llvm::split(Text, '\n'))
      if (Line.starts_with(" "))
        Written.back() += '\n' + Line.str();
      else if (!Line.empty() && !Line.starts_with("//"))
        Written.push_back(Line.str());
    for (StringRef Each : Written) {
      auto [Head, Body] = Each.split(':');
      auto [Symbol, Rest] = Head.split(' ');
      unsigned Weight = 1;
      if (llvm::all_of(llvm::split(Rest, ' '), [&](StringRef Tag) {
            return Tag.empty() || llvm::to_integer(Tag, Weight) ||
                   Tags.contains(Tag.str());
          }))
        while (Weight--)
          Rules[Symbol.str()].push_back(Body.trim().str());
    }
  }
  return Rules;
}

std::string generate(const Grammar &Rules, unsigned Seed,
                     const std::string &Name) {
  std::string Code = Expander(Rules, Seed, Name).symbol("program");
  Code = indented(Seed % 4 == 3 ? tightened(Code) : Code);
  return Seed % 10 == 6 ? llvm::join(llvm::split(Code, '\n'), "\r\n") : Code;
}

} // namespace amp::test
