#include "amp/strategy/matmul/kernel/Tuning.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace amp::matmul {
namespace {

struct Field {
  llvm::StringRef Name;
  int Parameters::*Member;
  int Least, Most;
};

/// In the order of `amp_mm_tuning`. The tile's limits are its arrays'.
constexpr Field Fields[] = {{"mu", &Parameters::Mu, 1, 14},
                            {"nu", &Parameters::Nu, 2, 4},
                            {"ku", &Parameters::Ku, 1, 16},
                            {"latency", &Parameters::Latency, 0, 32},
                            {"fetch", &Parameters::Fetch, 0, 3},
                            {"kc", &Parameters::Kc, 1, 1 << 13},
                            {"nc", &Parameters::Nc, 1, 1 << 15},
                            {"mc", &Parameters::Mc, 1, 1 << 15},
                            {"lc", &Parameters::Lc, 1, 1 << 15}};

Expected<Parameters> parseParameters(llvm::StringRef Rest) {
  Parameters Found;
  for (const Field &Each : Fields) {
    int &Value = Found.*Each.Member;
    if (!Rest.consume_front(Each.Name) || !Rest.consume_front("=") ||
        Rest.consumeInteger(10, Value) || Value < Each.Least ||
        Value > Each.Most || (!Rest.empty() && !Rest.consume_front(",")))
      return fail("expected {}= and a number from {} to {}", Each.Name.str(),
                  Each.Least, Each.Most);
  }
  if (!Rest.empty())
    return fail("'{}' is no parameter", Rest.str());
  return Found;
}

Expected<Tuning> parseWords(llvm::StringRef Line) {
  auto [Set, Rest] = Line.split(' ');
  const auto *Named = llvm::find(IsaNames, std::string_view(Set));
  if (Named == IsaNames.end())
    return fail("it must start with sse2, neon, avx2 or avx512");
  Tuning Found{static_cast<Isa>(Named - IsaNames.begin())};
  for (auto [Real, Each] : llvm::zip(RealTypes, Found.ByType)) {
    llvm::StringRef Word;
    std::tie(Word, Rest) = Rest.split(' ');
    if (!Word.consume_front(Real.Name) || !Word.consume_front(":"))
      return fail("expected '{}:'", Real.Name);
    Each = AMP_TRY(parseParameters(Word));
  }
  if (!Rest.empty())
    return fail("'{}' is left over", Rest.str());
  return Found;
}

} // namespace

std::string Parameters::str() const {
  std::vector<std::string> Words;
  for (const Field &Each : Fields)
    Words.push_back(fmt::format("{}={}", Each.Name.str(), this->*Each.Member));
  return llvm::join(Words, ",");
}

std::string Parameters::initialiser(int Edges) const {
  std::string Text;
  for (const Field &Each : Fields)
    Text += fmt::format("{}, ", this->*Each.Member);
  return Text + std::to_string(std::clamp(Mu - 1, 1, Edges));
}

std::string Tuning::str() const {
  std::string Line(IsaNames[size_t(Set)]);
  for (auto [Real, Each] : llvm::zip(RealTypes, ByType))
    Line += fmt::format(" {}:{}", Real.Name, Each.str());
  return Line;
}

Expected<Tuning> parseTuning(std::string_view Line) {
  Expected<Tuning> Found = parseWords(Line);
  if (!Found)
    return fail("'{}' is not a tuning of the matmul kernels: {}", Line,
                toString(Found.takeError()));
  return Found;
}

} // namespace amp::matmul
