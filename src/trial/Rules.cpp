#include "Rules.h"
#include "Binary.h"

namespace amp {

std::vector<std::pair<std::string, std::string>>
globsOf(const ResultRules &Rules) {
  std::vector<std::pair<std::string, std::string>> Globs;
  for (const std::string &Glob : Rules.Outputs)
    Globs.emplace_back("--output", Glob);
  for (const BinaryRule &Rule : Rules.Binaries)
    Globs.emplace_back("--binary", Rule.Glob);
  for (const FieldRule &Rule : Rules.Relative)
    Globs.emplace_back("--field", Rule.Glob);
  for (const FieldRule &Rule : Rules.Absolute)
    if (!Rule.Glob.empty())
      Globs.emplace_back("--absolute", Rule.Glob);
  return Globs;
}

Expected<std::shared_ptr<const RuleBook>> RuleBook::create(Criteria Wanted) {
  auto Globs = globsOf(Wanted.Rules);
  for (const std::string &Glob : Wanted.Ignored)
    Globs.emplace_back("--ignore", Glob);
  auto Book = std::make_shared<RuleBook>();
  Book->Wanted = std::move(Wanted);
  for (const auto &[Option, Glob] : Globs) {
    auto &[Text, Pattern] = *Book->Patterns.try_emplace(Glob).first;
    auto Compiled = llvm::expectedToOptional(llvm::GlobPattern::create(Text));
    if (!Compiled)
      return fail("{}: `{}` is no valid pattern; write `\\[` for a bracket",
                  Option, Text);
    Pattern = std::move(*Compiled);
  }
  return Book;
}

bool RuleBook::matches(const std::string &Glob, std::string_view Name) const {
  return Glob == Name || Patterns.at(Glob).match(Name);
}

bool RuleBook::matchesAny(const std::string &Glob, NameForms Names) const {
  return llvm::any_of(Names, [&](auto &Name) { return matches(Glob, Name); });
}

bool RuleBook::ignores(std::string_view Name) const {
  return llvm::any_of(Wanted.Ignored,
                      [&](auto &Glob) { return matches(Glob, Name); });
}

bool RuleBook::compares(const std::string &Stream) const {
  const std::vector<std::string> &Named = Wanted.Rules.Outputs;
  return !ignores(Stream) &&
         (Named.empty() || llvm::any_of(Named, [&](auto &Glob) {
            return matches(Glob, Stream);
          }));
}

const FieldRule *RuleBook::ruleFor(const std::vector<FieldRule> &Among,
                                   NameForms Names, bool HoldsReals) const {
  const FieldRule *ForAll = nullptr;
  for (const FieldRule &Rule : llvm::reverse(Among)) {
    if (!Rule.Glob.empty() && matchesAny(Rule.Glob, Names))
      return &Rule;
    if (Rule.Glob.empty() && HoldsReals && !ForAll)
      ForAll = &Rule;
  }
  return ForAll;
}

const BinaryRule *RuleBook::binaryRuleFor(const std::string &Stream) const {
  for (const BinaryRule &Rule : llvm::reverse(Wanted.Rules.Binaries))
    if (matches(Rule.Glob, Stream))
      return &Rule;
  return nullptr;
}

Results RuleBook::decoded(Results Run) const {
  for (auto &[Name, Bytes] : Run.Streams)
    if (const BinaryRule *Rule = binaryRuleFor(Name))
      Bytes = decodeBinary(Bytes, *Rule);
  return Run;
}

} // namespace amp
