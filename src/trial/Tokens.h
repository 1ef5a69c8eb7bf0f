// Splits a program's output into words and numbers, in any locale.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace amp {

struct OutputToken {
  enum Kind : uint8_t { Word, Mark, Integer, Real };
  Kind Type = Word;
  std::string_view Text;
  double Value = 0;

  bool isNumber() const { return Type == Integer || Type == Real; }
  /// What one in the last printed place of a number is worth.
  double lastPlace() const;
  /// Whether it is printed as the harness prints reals.
  bool isWide() const;
};

/// Whether bytes are no text in any encoding that extends ASCII.
bool isBinary(std::string_view Bytes);

using LineFilter = std::function<bool(std::string_view Line)>;

/// Goes through the lines that are neither blank nor ignored.
class LineReader {
public:
  LineReader(std::string_view Text, LineFilter IsIgnored = {});

  /// False at the end.
  bool next();

  const std::vector<OutputToken> &tokens() const { return Tokens; }
  /// The same line, as a locale with a decimal comma would mean it.
  std::vector<OutputToken> tokensWithDecimalComma() const;
  /// Without the space around it.
  std::string_view text() const { return Line; }
  /// How many tokens the earlier lines hold.
  size_t firstIndex() const { return FirstIndex; }

private:
  std::string_view Rest;
  LineFilter IsIgnored;
  std::string_view Line;
  /// What is left of a very long line.
  std::string_view Unread;
  std::vector<OutputToken> Tokens;
  size_t FirstIndex = 0;
};

/// Goes through the tokens, however they are broken into lines.
class TokenReader {
public:
  explicit TokenReader(LineReader Lines) : Lines(std::move(Lines)) {}

  /// Null at the end.
  const OutputToken *next();
  std::string_view line() const { return Lines.text(); }

private:
  LineReader Lines;
  size_t Next = 0;
};

} // namespace amp
