#include "Tokens.h"

#include <charconv>
#include <cmath>

using llvm::StringRef;

namespace amp {
namespace {

bool isDigit(char Byte) { return Byte >= '0' && Byte <= '9'; }

bool isWordByte(char Byte) {
  return llvm::isAlnum(Byte) || Byte == '_' || !llvm::isASCII(Byte);
}

/// Reads one line. A position past its end reads as a space.
class Scanner {
public:
  explicit Scanner(std::string_view Line)
      : Begin(Line.data()), End(Begin + Line.size()) {}

  void scan(std::vector<OutputToken> &Tokens) const {
    for (const char *At = Begin; At < End;) {
      // A plus is dropped, as it comes and goes with the sign: `1+2i`, `1+-2i`.
      if (*At == ' ' || *At == '\t' || (*At == '+' && startsNumber(At + 1))) {
        ++At;
        continue;
      }
      Tokens.push_back(tokenAt(At));
      At += Tokens.back().Text.size();
    }
  }

private:
  char peek(const char *At) const { return At < End ? *At : ' '; }

  const char *skipDigits(const char *At) const {
    while (At < End && *At >= '0' && *At <= '9')
      ++At;
    return At;
  }

  bool startsFraction(const char *At) const {
    return peek(At) == '.' && isDigit(peek(At + 1));
  }

  bool startsNumber(const char *At) const {
    At += peek(At) == '-';
    return isDigit(peek(At)) ||
           (startsFraction(At) && (At == Begin || !isWordByte(At[-1])) &&
            (At == Begin || At[-1] != '.')) ||
           endOfSpecial(At);
  }

  const char *endOfSpecial(const char *At) const {
    if (char First = peek(At) | ' '; First != 'n' && First != 'i')
      return nullptr;
    StringRef Word = StringRef(At, End - At).take_while(isWordByte);
    for (StringRef Name : {"nan", "inf", "infinity"})
      if (Word.equals_insensitive(Name))
        return Word.end();
    return nullptr;
  }

  /// Without a point, it takes a sign to tell an exponent from a hash.
  const char *skipExponent(const char *At, bool NeedsSign) const {
    if ((peek(At) | ' ') != 'e')
      return At;
    bool HasSign = peek(At + 1) == '+' || peek(At + 1) == '-';
    const char *Digits = At + 1 + HasSign;
    return isDigit(peek(Digits)) && (HasSign || !NeedsSign) ? skipDigits(Digits)
                                                            : At;
  }

  /// Whether the point here is that of a real as the harness prints it.
  bool isWidePoint(const char *At) const {
    return End - At > 17 && *At == '.' && At[17] == 'e' &&
           skipDigits(At + 1) == At + 17;
  }

  OutputToken number(OutputToken::Kind Type, const char *From,
                     const char *To) const {
    OutputToken Number = {Type, {From, To}};
    if (std::from_chars(From, To, Number.Value).ec != std::errc()) {
      // Beyond double's range, at one end or the other.
      StringRef Text = Number.Text;
      Number.Value =
          std::copysign(Text.contains_insensitive("e-") ? 0 : HUGE_VAL,
                        *From == '-' ? -1 : 1);
    }
    return Number;
  }

  OutputToken numberAt(const char *From) const {
    const char *Digits = From + (*From == '-');
    if (const char *Special = endOfSpecial(Digits))
      return number(OutputToken::Real, From, Special);
    const char *At = skipDigits(Digits);
    if (At - Digits > 1 && isWidePoint(At))
      return number(OutputToken::Integer, From, At - 1);
    bool HasPoint = startsFraction(At);
    const char *Mantissa = HasPoint ? skipDigits(At + 1) : At;
    const char *To = skipExponent(Mantissa, /*NeedsSign=*/!HasPoint);
    // A version or an address, as in 1.2.3.
    if (To == Mantissa && startsFraction(To)) {
      while (startsFraction(To))
        To = skipDigits(To + 1);
      return {OutputToken::Word, {From, To}};
    }
    return number(To == At ? OutputToken::Integer : OutputToken::Real, From,
                  To);
  }

  OutputToken tokenAt(const char *From) const {
    if (startsNumber(From))
      return numberAt(From);
    if (!isWordByte(*From))
      return {OutputToken::Mark, {From, 1}};
    const char *To = From;
    while (isWordByte(peek(To)))
      ++To;
    // A label may run into its value, as in `x0.25`.
    if (isWidePoint(To) && isDigit(To[-1]))
      --To;
    else if (startsFraction(To))
      while (isDigit(To[-1]))
        --To;
    return {OutputToken::Word, {From, To}};
  }

  const char *Begin;
  const char *End;
};

} // namespace

double OutputToken::lastPlace() const {
  size_t Mark = std::min(Text.find_first_of("eE"), Text.size());
  size_t Point = Text.find('.');
  int Decimals = Point < Mark ? Mark - Point - 1 : 0;
  StringRef Exponent = StringRef(Text).substr(Mark + 1).ltrim('+');
  int Power = 0;
  std::from_chars(Exponent.begin(), Exponent.end(), Power);
  return std::pow(10.0, double(Power) - Decimals);
}

bool OutputToken::isWide() const {
  size_t Point = Text.find('.');
  return Point != Text.npos && Text.find('e') == Point + 17;
}

bool isBinary(std::string_view Bytes) {
  for (const char *At = Bytes.data(), *End = At + Bytes.size(); At < End; ++At)
    if (*At >= 0 && *At < ' ' && (*At < '\a' || *At > '\r') && *At != '\x1b')
      return true;
  return false;
}

LineReader::LineReader(std::string_view Text, LineFilter IsIgnored)
    : Rest(Text), IsIgnored(std::move(IsIgnored)) {
  if (Rest.starts_with("\xef\xbb\xbf"))
    Rest.remove_prefix(3);
}

bool LineReader::next() {
  FirstIndex += Tokens.size();
  Tokens.clear();
  Line = {};
  while (Tokens.empty() && !Rest.empty()) {
    auto [Raw, After] = StringRef(Rest).split('\n');
    Rest = After;
    Line = Raw.trim();
    if (!IsIgnored || !IsIgnored(Line))
      Scanner(Line).scan(Tokens);
  }
  return !Tokens.empty();
}

const OutputToken *TokenReader::next() {
  if (Next == Lines.tokens().size()) {
    Next = 0;
    if (!Lines.next())
      return nullptr;
  }
  return &Lines.tokens()[Next++];
}

} // namespace amp
