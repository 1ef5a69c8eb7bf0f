#include "Tokens.h"

#include <llvm/ADT/StringExtras.h>

#include <charconv>
#include <cmath>

using llvm::StringRef;

namespace amp {
namespace {

using llvm::isDigit;

/// A longer line is read as several, which bounds the memory that it takes.
constexpr size_t MaxTokensInLine = 1 << 22;

bool isWordByte(char Byte) {
  return llvm::isAlnum(Byte) || Byte == '_' || !llvm::isASCII(Byte);
}

/// Reads one line. A position past its end reads as a space.
class Scanner {
public:
  Scanner(std::string_view Line, char Point)
      : Begin(Line.data()), End(Begin + Line.size()), Point(Point) {}

  /// Gives what is left of a line that is too long.
  std::string_view scan(std::vector<OutputToken> &Tokens) {
    const char *At = Begin;
    while (At < End && Tokens.size() < MaxTokensInLine) {
      // A plus is dropped, as it comes and goes with the sign: `1+2i`, `1+-2i`.
      if (*At == ' ' || *At == '\t' || (*At == '+' && startsNumber(At + 1))) {
        ++At;
        continue;
      }
      Tokens.push_back(tokenAt(At));
      At += Tokens.back().Text.size();
      HasLabel |= Tokens.back().Type == OutputToken::Word;
    }
    return {At, End};
  }

private:
  char peek(const char *At) const { return At < End ? *At : ' '; }

  const char *skipDigits(const char *At) const {
    while (At < End && isDigit(*At))
      ++At;
    return At;
  }

  bool startsFraction(const char *At) const {
    return peek(At) == Point && isDigit(peek(At + 1));
  }

  bool startsNumber(const char *At) const {
    At += peek(At) == '-';
    return isDigit(peek(At)) ||
           (Point == '.' && startsFraction(At) &&
            (At == Begin || (!isWordByte(At[-1]) && At[-1] != '.'))) ||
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

  /// The end of an integer in groups of three, as in `lookups: 1,234,567`,
  /// whose first group is given; null if it is none. Without a label, or among
  /// other commas, these are the columns of a table.
  const char *endOfGroups(const char *From, std::string_view First) const {
    if (!HasLabel || First.size() > 3 || First.starts_with('0') ||
        Point == ',' || !StringRef(" \t:=").contains(From[-1]))
      return nullptr;
    const char *At = First.end();
    while (peek(At) == ',' && skipDigits(At + 1) == At + 4)
      At += 4;
    bool GoesOn = isWordByte(peek(At)) || startsFraction(At) ||
                  (peek(At) == ',' && peek(At + 1) != ' ');
    return At == First.end() || GoesOn ? nullptr : At;
  }

  OutputToken number(OutputToken::Kind Type, const char *From,
                     const char *To) const {
    OutputToken Number = {Type, {From, To}};
    auto [Stop, Fault] = std::from_chars(From, To, Number.Value);
    if (Stop != To) {
      std::string Bare(From, To);
      std::ranges::replace(Bare, Point, '.');
      std::erase(Bare, ',');
      Fault =
          std::from_chars(Bare.data(), Bare.data() + Bare.size(), Number.Value)
              .ec;
    }
    // Beyond double's range, at one end or the other.
    if (Fault != std::errc())
      Number.Value = std::copysign(
          StringRef(Number.Text).contains_insensitive("e-") ? 0 : HUGE_VAL,
          *From == '-' ? -1 : 1);
    return Number;
  }

  OutputToken numberAt(const char *From) const {
    const char *Digits = From + (*From == '-');
    if (const char *Special = endOfSpecial(Digits))
      return number(OutputToken::Real, From, Special);
    const char *At = skipDigits(Digits);
    if (At - Digits > 1 && isWidePoint(At))
      return number(OutputToken::Integer, From, At - 1);
    if (const char *Last =
            At == Digits ? nullptr : endOfGroups(From, {Digits, At}))
      return number(OutputToken::Integer, From, Last);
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
  char Point;
  bool HasLabel = false;
};

} // namespace

double OutputToken::lastPlace() const {
  size_t Mark = std::min(Text.find_first_of("eE"), Text.size());
  size_t Point = Type == Real ? Text.find_first_of(".,") : Text.npos;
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
  return llvm::any_of(Bytes, [](unsigned char Byte) {
    return Byte < ' ' && (Byte < '\a' || Byte > '\r') && Byte != '\x1b';
  });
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
  while (Tokens.empty() && !(Unread.empty() && Rest.empty())) {
    if (Unread.empty()) {
      // A progress display ends its lines with a bare return.
      StringRef Raw = StringRef(Rest).take_until(
          [](char Byte) { return Byte == '\n' || Byte == '\r'; });
      Rest = StringRef(Rest).substr(Raw.size() + 1);
      if (!IsIgnored || !IsIgnored(Raw.trim()))
        Unread = Raw.trim();
    }
    Line = Unread;
    Unread = Scanner(Line, '.').scan(Tokens);
    Line.remove_suffix(Unread.size());
  }
  return !Tokens.empty();
}

std::vector<OutputToken> LineReader::tokensWithDecimalComma() const {
  std::vector<OutputToken> Found;
  Scanner(Line, ',').scan(Found);
  return Found;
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
